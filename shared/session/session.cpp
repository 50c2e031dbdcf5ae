#include "session/session.h"

#include <algorithm>
#include <numeric>

namespace aftertrace::session {

Index find_call(const Session& session, std::string_view id) {
    return session.call_ids.find(id);
}

std::string project_of(const Session& session) {
    if (!session.workspace.project.empty()) {
        return session.workspace.project;
    }
    // With the folder gone, its path can still tell: worktrees are kept in `.worktrees` or `.tool/worktrees`.
    const std::string& cwd = session.cwd;
    const std::size_t name = cwd.find("worktrees/");
    const std::size_t hidden = name == std::string::npos ? name : cwd.rfind("/.", name);
    if (hidden == std::string::npos) {
        return cwd;
    }
    const std::string_view between = std::string_view(cwd).substr(hidden + 2, name - hidden - 2);
    const std::string_view above = std::string_view(cwd).substr(0, hidden);
    const bool is_home = above == session.workspace.home || std::ranges::count(above, '/') <= 2;
    const bool is_kept_there = between.empty() || between.find('/') == between.size() - 1;
    return is_kept_there && !is_home ? std::string(above) : cwd;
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
