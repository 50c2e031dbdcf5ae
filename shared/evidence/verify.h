#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "evidence/settings.h"

namespace aftertrace::evidence {

/// What fails a verification.
enum class Fault : std::uint8_t {
    Edited,
    Dropped,
    Reordered,
    Repeated,
    Inserted,
    CutTail,
    Rewritten,  ///< the chain is sound, but is not the one that was signed
    Deleted,
    BadSignature,
    WrongKey,
    UnsignedApproval,
    Unreadable,
    SignerDown,
};
constexpr auto enum_names(Fault) {
    return names("edited", "dropped", "reordered", "repeated", "inserted", "cut_tail", "rewritten", "deleted",
                 "bad_signature", "wrong_key", "unsigned_approval", "unreadable", "signer_down");
}

/// What is worth knowing, and is no sign of tampering.
enum class Remark : std::uint8_t { Unsigned, SignedLate, TornLine, LostEvents, Pruned, Scrubbed };
constexpr auto enum_names(Remark) {
    return names("unsigned", "signed_late", "torn_line", "lost_events", "pruned", "scrubbed");
}

template <class Kind>
struct Observation {
    Kind kind{};
    std::string session;
    std::uint64_t seq = 0;   ///< the record, or 0
    std::uint64_t line = 0;  ///< in the log or the bundle, or 0
    std::string message;     ///< says where, but not in which session
};
using Problem = Observation<Fault>;
using Note = Observation<Remark>;

/// A call that the guard held or denied.
struct GuardedCall {
    std::string call;
    std::string tool;
    std::string rule;
    bool held = false;
    std::string outcome;   ///< "approved", "denied" or "unanswered"
    std::string approver;  ///< empty when nobody answered
};

enum class Integrity : std::uint8_t { Signed, PartlySigned, Unsigned, Pruned, Broken };
constexpr auto enum_names(Integrity) {
    return names("signed", "partly_signed", "unsigned", "pruned", "broken");
}

struct SessionEvidence {
    std::string session;
    Integrity integrity = Integrity::Unsigned;
    std::uint64_t witnessed = 0;  ///< records
    std::uint64_t imported = 0;
    std::uint64_t pruned = 0;          ///< those before the log's first, if it went on after a prune
    std::uint64_t signed_through = 0;  ///< the last record under a signature
    Millis signed_at = 0;
    std::vector<GuardedCall> guarded;
    std::vector<Problem> problems;
    std::vector<Note> notes;
};

struct Verification {
    Mode mode = Mode::Dev;
    std::string public_key;   ///< hex; empty when nothing was ever signed
    bool key_pinned = false;  ///< it came from the caller or from the administrator's file
    bool is_bundle = false;
    bool disclosed = false;  ///< a bundle that holds the content
    std::vector<SessionEvidence> sessions;
    std::vector<Problem> problems;  ///< those of no one session

    bool ok() const;
};

using PinnedKey = std::optional<crypto::PublicKey>;

/// 64 hex digits, or the path of a file that holds them.
Result<crypto::PublicKey> parse_public_key(const std::string& text_or_path);

/// Every session that is in the store or was ever signed. These read whole logs, so call them off a window's thread.
/// report/text/verification.h puts the result into words.
Result<Verification> verify_store(const Locations& locations, const PinnedKey& pinned = {});

/// `id` may be a unique prefix, of a deleted session too.
Result<Verification> verify_session(const Locations& locations, const std::string& id, const PinnedKey& pinned = {});

Result<Verification> verify_bundle(const std::string& path, const PinnedKey& pinned = {});

}  // namespace aftertrace::evidence
