#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// Most of a record is long strings, and most of those is ASCII that JSON spells as it is.
namespace aftertrace::json {

inline constexpr std::size_t kPlainBlock = 16;

/// Takes one signed byte, or a vector of them.
template <class Bytes>
auto is_special(Bytes bytes) {
    return (bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes == 0x7F);
}

/// Reads kPlainBlock bytes, and says how many come before the first special one.
inline std::size_t plain_in_block(const char* bytes) {
    using Block = signed char __attribute__((vector_size(kPlainBlock)));
    static_assert(std::endian::native == std::endian::little);
    Block block;
    std::memcpy(&block, bytes, sizeof block);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(is_special(block));
    if ((low | high) == 0) {
        return kPlainBlock;
    }
    return static_cast<std::size_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
}

}  // namespace aftertrace::json
