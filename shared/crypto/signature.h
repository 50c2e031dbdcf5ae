#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "crypto/hash.h"

// Ed25519.
namespace aftertrace::crypto {

using PublicKey = std::array<std::uint8_t, 32>;
using Signature = std::array<std::uint8_t, 64>;

class SigningKey {
public:
    explicit SigningKey(const Key& seed);

    const PublicKey& public_key() const { return public_; }
    Signature sign(std::string_view message) const;

private:
    PublicKey public_{};
    std::array<std::uint8_t, 64> secret_{};
};

bool signature_holds(const PublicKey& key, std::string_view message, const Signature& signature);

}  // namespace aftertrace::crypto
