#include "evidence/verify.h"

#include <algorithm>

#include "base/text.h"
#include "evidence/auditor.h"

namespace aftertrace::evidence {

bool Verification::ok() const {
    const auto is_sound = [](const SessionEvidence& session) { return session.problems.empty(); };
    return problems.empty() && std::all_of(sessions.begin(), sessions.end(), is_sound);
}

Result<crypto::PublicKey> parse_public_key(const std::string& text_or_path) {
    crypto::PublicKey key{};
    if (from_hex(to_lower(text_or_path), key)) {
        return key;
    }
    const auto text = read_file(text_or_path);
    if (text && from_hex(to_lower(trim(*text)), key)) {
        return key;
    }
    return fail("{}. A public key is 64 hex digits, or a file that holds them; `aftertrace verify` prints a store's",
                text ? text_or_path + " holds no key" : text.error().message);
}

Result<Verification> verify_store(const Locations& locations, const PinnedKey& pinned) {
    ASSIGN_OR_RETURN(const Auditor auditor, Auditor::open(locations, pinned));
    Verification verification = auditor.verify(auditor.sessions());
    for (Problem& problem : auditor.verify_resolutions()) {
        verification.problems.push_back(std::move(problem));
    }
    return verification;
}

Result<Verification> verify_session(const Locations& locations, const std::string& id, const PinnedKey& pinned) {
    ASSIGN_OR_RETURN(const Auditor auditor, Auditor::open(locations, pinned));
    ASSIGN_OR_RETURN(const std::string session, auditor.resolve(id));
    return auditor.verify({session});
}

}  // namespace aftertrace::evidence
