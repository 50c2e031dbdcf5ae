#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/origin.h"
#include "store/resolutions.h"

namespace aftertrace::analysis {

struct FlowStep {
    Origin origin;
    Role role = Role::Seen;
    std::string name;
    std::vector<std::string> files;  ///< for Seen, what the call read; for Used, what it wrote or sent
    std::vector<std::string> hosts;  ///< for Used: where the call connects
    Standing standing = Standing::Printed;
    redact::Look look = redact::Look::Random;
    std::string key;  ///< of the flow that it would be alone
};

/// One secret value, wherever it turned up.
struct SecretFlow {
    std::string kind;
    std::string fingerprint;               ///< empty for one that was sent in a variable or a file, but never shown
    std::vector<std::string> names;        ///< the variables, keys or headers that named it, the earliest first
    std::vector<FlowStep> steps;           ///< oldest first, never empty; the first says where it came from
    std::vector<std::string> hosts;        ///< of every use that was not refused
    std::vector<std::string> transcripts;  ///< the client's own, which are not redacted
    Rank rank = Rank::Rotate;
    std::string reason;  ///< why it is unlikely
    store::ResolutionStatus status = store::ResolutionStatus::Open;

    /// Stable: the fingerprint, or else "name:NAME" with "@FILE" after it if there is one.
    const std::string& key() const { return fingerprint.empty() ? steps.front().key : fingerprint; }
    bool was_used() const;
    bool needs_rotating() const { return rank == Rank::Rotate && status == store::ResolutionStatus::Open; }
};

/// The key of the flow that the sighting would be alone.
std::string key_of(const SecretSighting& sighting);

/// Where the client would have written a sighting: the session's transcript, or wherever a subagent's could be.
std::vector<std::string> transcripts_of(const AnalyzedSession& analyzed, const SecretSighting& sighting);

/// One session's own secrets, without transcripts: those to rotate first, and of them those that were sent, then the
/// used, then the latest.
std::vector<SecretFlow> secret_flows(const AnalyzedSession& analyzed);

/// One flow for each of a session's own sightings, for merge_flows.
std::vector<SecretFlow> unmerged_flows(const AnalyzedSession& analyzed);

/// Joins the flows of several sessions and ranks them. What was sent in a variable or a file joins the value that was
/// seen there.
std::vector<SecretFlow> merge_flows(std::vector<SecretFlow> flows);

/// Sets each one's status. A rotated secret is open again once a later call has used it.
void apply_resolutions(std::span<SecretFlow> flows, const store::Resolutions& resolutions);

}  // namespace aftertrace::analysis
