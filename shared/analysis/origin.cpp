#include "analysis/origin.h"

#include <tuple>

namespace aftertrace::analysis {

Origin origin_of(const Review& review, Millis time, Index call, Index activity) {
    const session::Session& session = review.session;
    Origin origin{.session = session.id, .project = session.cwd, .time = time, .call = call};
    if (call != kNone) {
        const session::Call& made = session.calls[call];
        origin.call_id = made.id;
        origin.tool = made.tool;
        origin.gist = made.gist;
        origin.agent_id = made.agent == kNone ? "" : session.agents[made.agent].id;
        origin.outcome = made.outcome;
        origin.inherited = made.inherited;
    } else if (activity != kNone) {
        const Index process = session.processes.activities[activity].process;
        origin.gist = process == kNone ? "" : session.processes.processes[process].command;
    }
    return origin;
}

bool belongs_elsewhere(const Review& review, Index call, Index activity, bool alone) {
    return review.is_inherited(call) ||
           (!alone && activity != kNone && review.session.processes.activities[activity].joined);
}

bool is_earlier(const Origin& left, const Origin& right) {
    return std::tie(left.time, left.session, left.call) < std::tie(right.time, right.session, right.call);
}

}  // namespace aftertrace::analysis
