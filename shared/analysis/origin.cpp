#include "analysis/origin.h"

#include <tuple>

namespace aftertrace::analysis {

Origin origin_of(const AnalyzedSession& analyzed, Millis time, Index call, Index activity) {
    const session::Session& session = analyzed.session;
    Origin origin{.session = session.id, .client = session.client, .project = session.cwd, .time = time, .call = call};
    if (call != kNone) {
        const session::Call& made = session.calls[call];
        origin.call_id = made.id;
        origin.tool = made.tool;
        origin.summary = made.summary;
        origin.agent_id = made.agent == kNone ? "" : session.agents[made.agent].id;
        origin.outcome = made.outcome;
        origin.may_have_run = made.may_have_run();
        origin.inherited = made.inherited;
    } else if (activity != kNone) {
        const Index process = session.processes.activities[activity].process;
        origin.summary = process == kNone ? "" : session.processes.processes[process].command;
    }
    return origin;
}

bool belongs_elsewhere(const AnalyzedSession& analyzed, Index call, Index activity, bool single_session) {
    return analyzed.is_inherited(call) ||
           (!single_session && activity != kNone && analyzed.session.processes.activities[activity].joined);
}

bool is_earlier(const Origin& left, const Origin& right) {
    return std::tie(left.time, left.session, left.call) < std::tie(right.time, right.session, right.call);
}

}  // namespace aftertrace::analysis
