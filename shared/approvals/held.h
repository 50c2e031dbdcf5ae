#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "approvals/approvals.h"
#include "crypto/signature.h"

namespace aftertrace::approvals {

inline constexpr std::size_t kHeldIdBytes = 4;

inline constexpr std::string_view kInsideAgent =
    "refused: this approval comes from inside the agent's own process tree; answer from another terminal";

json::Value held_json(const HeldCall& held);

/// A held call as one line of JSON, and back.
std::string write_held(const HeldCall& held);
Result<HeldCall> read_held(std::string_view text);

/// What an answer is bound to: all that the person was shown, and through `digest` the unredacted call.
std::string request_digest(const HeldCall& held);

/// Why this verdict cannot be given now by this process, if it cannot.
Status check_verdict(const HeldCall& held, evidence::Verdict verdict, std::int64_t approver_pid);

struct Answer {
    evidence::Verdict verdict = evidence::Verdict::Deny;
    std::string approver;
};

/// Fails unless the statement was signed with `key`, for this very hold, before it expired.
Result<Answer> read_answer(std::string_view line, const HeldCall& held, const crypto::PublicKey& key);

}  // namespace aftertrace::approvals
