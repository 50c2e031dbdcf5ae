#include "crypto/hash.h"

#include <sodium/core.h>
#include <sodium/crypto_generichash.h>
#include <sodium/crypto_shorthash.h>
#include <sodium/randombytes.h>

#include <atomic>

namespace aftertrace::crypto {
namespace {

/// sodium_init only selects SIMD code here, and its CPUID calls trap to the hypervisor in a virtual machine.
/// So it waits until enough has been hashed to repay it.
void use_simd_once_worthwhile(std::size_t bytes) {
    constexpr std::size_t kWorthwhile = 256 * 1024;
    static std::atomic<std::size_t> hashed = 0;
    if (hashed.load(std::memory_order_relaxed) >= kWorthwhile || (hashed += bytes) >= kWorthwhile) {
        [[maybe_unused]] static const int ready = sodium_init();
    }
}

Digest blake2b(std::span<const std::uint8_t> key, std::initializer_list<std::string_view> parts) {
    Digest digest{};
    crypto_generichash_state state;
    crypto_generichash_init(&state, key.data(), key.size(), digest.size());
    for (const std::string_view part : parts) {
        use_simd_once_worthwhile(part.size());
        crypto_generichash_update(&state, bytes_of(part), part.size());
    }
    crypto_generichash_final(&state, digest.data(), digest.size());
    return digest;
}

}  // namespace

Digest hash(std::initializer_list<std::string_view> parts) {
    return blake2b({}, parts);
}

Digest keyed_hash(const Key& key, std::initializer_list<std::string_view> parts) {
    return blake2b(key, parts);
}

std::uint64_t short_hash(const Key& key, std::string_view text) {
    std::array<unsigned char, crypto_shorthash_BYTES> bytes{};
    crypto_shorthash(bytes.data(), bytes_of(text), text.size(), key.data());
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        value |= std::uint64_t{bytes[index]} << (8 * index);
    }
    return value;
}

void fill_random(std::span<std::uint8_t> bytes) {
    randombytes_buf(bytes.data(), bytes.size());
}

std::string random_token(std::size_t length) {
    constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    std::string text;
    while (text.size() < length) {
        text += kAlphabet[random_bytes<1>()[0] % kAlphabet.size()];
    }
    return text;
}

}  // namespace aftertrace::crypto
