#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace aftertrace {

inline constexpr std::size_t kBlockBytes = 16;

using SignedBlock = signed char __attribute__((vector_size(kBlockBytes)));
using UnsignedBlock = unsigned char __attribute__((vector_size(kBlockBytes)));

/// Tests kBlockBytes bytes at once, and gives the place of the first that matches, or kBlockBytes.
template <class Block, auto kMatches>
std::size_t find_in_block(const char* bytes) {
    static_assert(std::endian::native == std::endian::little);
    Block block;
    std::memcpy(&block, bytes, sizeof block);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(kMatches(block));
    if ((low | high) == 0) {
        return kBlockBytes;
    }
    return static_cast<std::size_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
}

}  // namespace aftertrace
