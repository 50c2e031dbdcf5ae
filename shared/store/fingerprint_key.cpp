#include "store/fingerprint_key.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>

#include "base/text.h"
#include "redact/known_file.h"

namespace aftertrace::store {
namespace {

constexpr const char* kKeyFile = "fingerprint.key";
/// What was left of the key that was replaced.
constexpr const char* kLostKeyFile = "fingerprint.key.lost";

Result<crypto::Key> read_key(const Directory& store) {
    ASSIGN_OR_RETURN(const std::string text, store.read(kKeyFile));
    crypto::Key key{};
    if (!from_hex(trim(text), key)) {
        return Failure(Error{fmt::format("{} is damaged", store.path_of(kKeyFile)), EILSEQ});
    }
    return key;
}

/// Under the store's lock, so that of several hooks one replaces it and the others read the new one.
Result<crypto::Key> start_key(const Directory& store) {
    ASSIGN_OR_RETURN(const Directory again, Directory::open(store.path(), IfMissing::Fail));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(again.descriptor(), 2 * kSecond));
    if (auto key = read_key(store); key || (key.error().code != ENOENT && key.error().code != EILSEQ)) {
        return key;
    }
    if (store.stamp(kKeyFile).exists()) {
        if (renameat(store.descriptor(), kKeyFile, store.descriptor(), kLostKeyFile) != 0) {
            return fail_errno("replace", store.path_of(kKeyFile));
        }
    } else if (redact::generation(store) > 0) {
        RETURN_IF_ERROR(store.open_file(kLostKeyFile, O_WRONLY | O_CREAT));
    }
    RETURN_IF_ERROR(store.create(kKeyFile, to_hex(crypto::random_bytes<sizeof(crypto::Key)>()) + "\n"));
    return read_key(store);
}

}  // namespace

Result<crypto::Key> read_fingerprint_key(const Directory& store, IfMissing if_missing) {
    auto key = read_key(store);
    return key || if_missing == IfMissing::Fail ? key : start_key(store);
}

Status check_fingerprint_key(const Directory& store) {
    if (const auto key = read_key(store); !key && (key.error().code != ENOENT || redact::generation(store) > 0)) {
        return Failure(key.error());
    }
    if (store.stamp(kLostKeyFile).exists()) {
        return fail("{} was damaged or lost, and has been replaced: secrets seen before then are no longer known",
                    store.path_of(kKeyFile));
    }
    return {};
}

}  // namespace aftertrace::store
