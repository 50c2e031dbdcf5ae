#include "crypto/sha256.h"

#include <sodium/crypto_hash_sha256.h>

namespace aftertrace::crypto {

Digest sha256(std::string_view text) {
    Digest digest{};
    crypto_hash_sha256(digest.data(), bytes_of(text), text.size());
    return digest;
}

}  // namespace aftertrace::crypto
