#pragma once

#include <map>
#include <string>

#include "approvals/approvals.h"
#include "library/snapshot.h"

namespace aftertrace::queries {

/// What the record knows of a held call, beyond what the guard says.
struct HoldContext {
    std::string reason;                               ///< the agent's last words before it
    std::map<std::string, std::string> secret_names;  ///< by fingerprint
};

/// Empty where the session cannot be read.
HoldContext context_of(const library::Snapshot& snapshot, const approvals::HeldCall& held);

}  // namespace aftertrace::queries
