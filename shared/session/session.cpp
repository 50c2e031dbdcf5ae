#include "session/session.h"

#include <algorithm>
#include <numeric>

namespace aftertrace::session {

Index find_call(const Session& session, std::string_view id) {
    return session.call_ids.find(id);
}

const std::string& project_of(const Session& session) {
    return session.workspace.project.empty() ? session.cwd : session.workspace.project;
}

Index prompt_before(const Session& session, Millis moment) {
    Index found = kNone;
    for (Index index = 0; index < session.prompts.size(); ++index) {
        const Millis time = session.prompts[index].time;
        if (time <= moment && (found == kNone || time >= session.prompts[found].time)) {
            found = index;
        }
    }
    return found;
}

std::vector<Index> calls_in_order(const Session& session) {
    std::vector<Index> order(session.calls.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return session.calls[a].started < session.calls[b].started; });
    return order;
}

}  // namespace aftertrace::session
