#pragma once

#include <string>
#include <vector>

#include "analysis/origin.h"

namespace aftertrace::analysis {

struct FlowStep {
    Origin origin;
    Role role = Role::Seen;
    std::string name;
    std::vector<std::string> files;  ///< for Seen: what the call read
    std::vector<std::string> hosts;  ///< for Used: where the call connects
};

/// One secret value, wherever it turned up.
struct SecretFlow {
    std::string kind;
    std::string fingerprint;
    std::vector<std::string> names;        ///< the variables, keys or headers that named it, the earliest first
    std::vector<FlowStep> steps;           ///< oldest first, never empty; the first says where it came from
    std::vector<std::string> hosts;        ///< of every use that was not refused
    std::vector<std::string> transcripts;  ///< the client's own, which are not redacted

    bool was_used() const;
};

/// Where the client would have written a sighting: the session's transcript, or wherever a subagent's could be.
std::vector<std::string> transcripts_of(const AnalyzedSession& analyzed, const SecretSighting& sighting);

/// One session's own secrets, without transcripts: those that were sent first, then the used, then the latest.
std::vector<SecretFlow> secret_flows(const AnalyzedSession& analyzed);

/// Joins the flows of several sessions by fingerprint, in the same order.
std::vector<SecretFlow> merge_flows(std::vector<SecretFlow> flows);

}  // namespace aftertrace::analysis
