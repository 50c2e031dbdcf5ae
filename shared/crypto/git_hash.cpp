#include "crypto/git_hash.h"

#include <sodium/crypto_hash_sha256.h>

#include <boost/uuid/detail/sha1.hpp>
#include <string>

#include "crypto/hash.h"

namespace aftertrace::crypto {

void hash_as_git_blob(std::string_view content, std::span<std::uint8_t> name) {
    const std::string header = "blob " + std::to_string(content.size()) + '\0';
    if (name.size() == crypto_hash_sha256_BYTES) {
        crypto_hash_sha256_state state;
        crypto_hash_sha256_init(&state);
        crypto_hash_sha256_update(&state, bytes_of(header), header.size());
        crypto_hash_sha256_update(&state, bytes_of(content), content.size());
        crypto_hash_sha256_final(&state, name.data());
        return;
    }
    boost::uuids::detail::sha1 state;
    state.process_bytes(header.data(), header.size());
    state.process_bytes(content.data(), content.size());
    boost::uuids::detail::sha1::digest_type words{};
    state.get_digest(words);
    constexpr std::size_t kWidth = sizeof words[0];
    for (std::size_t index = 0; index < name.size(); ++index) {
        name[index] = static_cast<std::uint8_t>(words[index / kWidth] >> (8 * (kWidth - 1 - index % kWidth)));
    }
}

}  // namespace aftertrace::crypto
