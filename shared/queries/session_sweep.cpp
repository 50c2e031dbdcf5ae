#include "queries/session_sweep.h"

#include <algorithm>
#include <mutex>

namespace aftertrace::queries {

bool is_selected(const Selection& selection, const analysis::Summary& summary) {
    const std::vector<std::string>& named = selection.sessions;
    return selection.scope.includes(summary) &&
           (named.empty() || std::find(named.begin(), named.end(), summary.id) != named.end());
}

Sweep sweep(const library::Snapshot& snapshot, const Selection& selection, const Progress& progress,
            const SessionVisitor& visit) {
    std::vector<const analysis::Summary*> selected;
    for (const analysis::Summary& summary : snapshot.summaries()) {
        if (is_selected(selection, summary)) {
            selected.push_back(&summary);
        }
    }
    Sweep result;
    std::mutex mutex;
    std::size_t done = 0;
    const std::function<bool()> keep_going = [&] {
        const std::lock_guard lock(mutex);
        result.cancelled = result.cancelled || (progress && !progress(done, selected.size()));
        return !result.cancelled;
    };
    parallel_for(selected.size(), [&](std::size_t index, std::size_t worker) {
        if (!keep_going()) {
            return;
        }
        const Status status = visit(*selected[index], worker, keep_going);
        const std::lock_guard lock(mutex);
        ++done;
        if (!status) {
            result.problems.push_back(fmt::format("session {}: {}", selected[index]->id, status.error().message));
        }
    });
    std::sort(result.problems.begin(), result.problems.end());
    return result;
}

}  // namespace aftertrace::queries
