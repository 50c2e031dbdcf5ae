#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace aftertrace::crypto {

using Digest = std::array<std::uint8_t, 32>;
using Key = std::array<std::uint8_t, 32>;

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline const unsigned char* bytes_of(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

/// BLAKE2b-256 of the parts, one after another.
Digest hash(std::initializer_list<std::string_view> parts);

/// Keyed BLAKE2b-256 of the parts, one after another.
Digest keyed_hash(const Key& key, std::initializer_list<std::string_view> parts);

/// SipHash-2-4 under the key's first half: quick enough to try on every word of a text.
std::uint64_t short_hash(const Key& key, std::string_view text);

/// From the kernel's generator.
void fill_random(std::span<std::uint8_t> bytes);

template <std::size_t Count>
std::array<std::uint8_t, Count> random_bytes() {
    std::array<std::uint8_t, Count> bytes{};
    fill_random(bytes);
    return bytes;
}

/// Letters and digits, for made-up secrets.
std::string random_token(std::size_t length);

}  // namespace aftertrace::crypto
