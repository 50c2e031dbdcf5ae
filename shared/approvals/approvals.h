#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/environment.h"
#include "base/result.h"
#include "evidence/statement.h"
#include "json/value.h"

// A person's side of the guard. In system mode each function asks the signer, so call them off a window's thread.
namespace aftertrace::approvals {

/// A secret, by fingerprint, and a host that it may be sent to.
struct SecretAndHost {
    std::string fingerprint;
    std::string host;

    bool operator==(const SecretAndHost&) const = default;
};

struct HeldReason {
    std::string rule;
    std::string title;
    std::string detail;
    std::string severity;

    bool operator==(const HeldReason&) const = default;
};

/// A call that waits for an answer. All of its text is redacted, and none of it is terminal-safe.
struct HeldCall {
    std::string id;
    std::string session;
    std::string call;
    std::string tool;
    std::string cwd;
    json::Value input;
    std::string rule;                  ///< of the first reason
    std::vector<HeldReason> reasons;   ///< every rule that holds it, gravest first
    std::vector<SecretAndHost> pairs;  ///< what Verdict::ApproveAlways would allow; with none, do not offer it
    std::uint32_t user = 0;            ///< whom the agent runs as
    Millis held_at = 0;
    Millis expires_at = 0;
    std::int64_t agent_pid = 0;
    std::string digest;  ///< of the unredacted call, under a key that only the waiting hook has

    bool operator==(const HeldCall&) const = default;
};

using evidence::Verdict;

struct Allowance {
    SecretAndHost pair;
    std::uint32_t user = 0;
    std::string approver;
    Millis given_at = 0;
};

/// Oldest first. A store that is not there has none.
Result<std::vector<HeldCall>> held_calls(const Locations& locations);

/// `id` may be a unique prefix.
Result<HeldCall> find_held_call(const Locations& locations, std::string_view id);

/// Answers the very call that was shown. An approval from inside the agent's process tree is refused.
Status answer(const Locations& locations, const HeldCall& held, evidence::Verdict verdict);

Result<std::vector<Allowance>> allowances(const Locations& locations);
/// The fingerprint may be a unique prefix. Returns the pair in full.
Result<SecretAndHost> revoke(const Locations& locations, const SecretAndHost& given);

/// Changes when a call is held or answered in dev mode, and may not exist yet. Poll as well: a call also leaves the
/// list by expiring, and system mode keeps no file here.
std::string held_folder(const Locations& locations);

}  // namespace aftertrace::approvals
