#pragma once

#include <string>

#include "analysis/analyzed_session.h"

namespace aftertrace::analysis {

/// Where in the record an answer comes from. It holds copies, so an answer keeps no session in memory.
struct Origin {
    std::string session;
    std::string client;
    std::string project;  ///< where the session began
    Millis time = 0;
    Index call = kNone;  ///< into the session's calls; with kNone, the call's other members are empty
    std::string call_id;
    std::string tool;
    std::string summary;  ///< of the call; without one, the command of the process that was observed
    std::string agent_id;
    session::Outcome outcome = session::Outcome::Unknown;
    bool may_have_run = true;  ///< see session::Call
    bool inherited = false;
};

Origin origin_of(const AnalyzedSession& analyzed, Millis time, Index call, Index activity = kNone);

/// Whether another session holds it too: the parent of a fork, or the agent's session inside a run.
/// The second does not count with `single_session`, when only the run is asked about.
bool belongs_elsewhere(const AnalyzedSession& analyzed, Index call, Index activity, bool single_session);

/// By time, then by session and call, so that no answer depends on which thread finished first.
bool is_earlier(const Origin& left, const Origin& right);

}  // namespace aftertrace::analysis
