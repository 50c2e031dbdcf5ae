#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "library/snapshot.h"

namespace aftertrace::queries {

/// Open, Reviewed, Rotated or NotSecret.
using ResolveAs = store::ResolutionStatus;

struct ResolveRequest {
    /// Each is a finding's id or group, a secret's fingerprint or name, or a session: all that it has so far.
    std::vector<std::string> what;
    ResolveAs as = ResolveAs::Reviewed;
    std::string note;
};

/// What changed its status.
struct Resolved {
    std::vector<analysis::FindingRow> findings;
    std::vector<analysis::SecretFlow> secrets;
    std::uint64_t unchanged = 0;  ///< named, but already so
};

/// Closes or reopens all that is named, or on an error nothing. It is refused inside an agent. The library's next
/// refresh shows it.
Result<Resolved> resolve(const library::Snapshot& snapshot, const ResolveRequest& request);

}  // namespace aftertrace::queries
