#include "doctor/checks.h"
#include "redact/known_file.h"
#include "store/fingerprint_key.h"

namespace aftertrace::doctor {

CheckResults check_secret_memory(const Context& context) {
    const auto root = Directory::open(context.locations.store, IfMissing::Fail);
    CheckResults results;
    if (const Status key = root ? store::check_fingerprint_key(*root) : Status(); !key) {
        results.push_back({.verdict = Grade::Fail,
                           .file = root->path_of("fingerprint.key"),
                           .message = key.error().message,
                           .fix = "Restore fingerprint.key from a backup if you have one; the hook starts a new key if "
                                  "not. Then delete fingerprint.key.lost"});
    }
    if (const Status known = root ? redact::check_known_file(*root) : Status(); !known) {
        results.push_back({.verdict = Grade::Fail,
                           .file = root->path_of("known-secrets"),
                           .message = known.error().message + ", so secrets seen before may not be recognised",
                           .fix = "Restore it from a backup, or delete it to start afresh"});
    }
    return results;
}

}  // namespace aftertrace::doctor
