#pragma once

#include "base/directory.h"
#include "crypto/hash.h"

namespace aftertrace::store {

/// With IfMissing::Create, a key that is damaged or lost is replaced, so that secrets are remembered again.
Result<crypto::Key> read_fingerprint_key(const Directory& store, IfMissing if_missing);

/// An error while the key is damaged, and after it was replaced until someone deletes the note of that.
Status check_fingerprint_key(const Directory& store);

}  // namespace aftertrace::store
