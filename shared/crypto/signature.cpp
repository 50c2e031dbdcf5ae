#include "crypto/signature.h"

#include <sodium/crypto_sign_ed25519.h>

namespace aftertrace::crypto {

SigningKey::SigningKey(const Key& seed) {
    crypto_sign_ed25519_seed_keypair(public_.data(), secret_.data(), seed.data());
}

Signature SigningKey::sign(std::string_view message) const {
    Signature signature{};
    crypto_sign_ed25519_detached(signature.data(), nullptr, bytes_of(message), message.size(), secret_.data());
    return signature;
}

bool signature_holds(const PublicKey& key, std::string_view message, const Signature& signature) {
    return crypto_sign_ed25519_verify_detached(signature.data(), bytes_of(message), message.size(), key.data()) == 0;
}

}  // namespace aftertrace::crypto
