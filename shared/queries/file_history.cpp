#include <algorithm>
#include <mutex>
#include <set>

#include "library/touch_outline.h"
#include "queries/questions.h"
#include "queries/session_sweep.h"
#include "queries/touch_diffs.h"

namespace aftertrace::queries {
namespace {

using analysis::Summary;

/// Whether the summary's count is that of the range.
bool tells_unknown_commands(const Summary& summary, const analysis::Scope& scope) {
    return summary.unknown_commands == 0 || (scope.includes(summary.started) && scope.includes(summary.last_activity));
}

std::set<std::string> paths_in(const analysis::FileHistory& history, const analysis::PathPattern& pattern) {
    std::set<std::string> paths;
    for (const analysis::FileTouch& touch : history.touches) {
        for (const std::string_view path : touch.effect.ends()) {
            if (pattern.matches(path)) {
                paths.emplace(path);
            }
        }
    }
    return paths;
}

}  // namespace

Answer<analysis::FileHistory> file_history(const library::Snapshot& snapshot, const analysis::PathPattern& pattern,
                                           const Selection& selection, const Progress& progress, Diffs diffs) {
    analysis::FileHistory history;
    std::mutex mutex;
    const auto add = [&](const Summary& summary) -> Status {
        ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
        auto part = analysis::touches_matching(*analyzed, pattern, selection.scope, selection.is_one_session());
        Status status = diffs == Diffs::With ? attach_diffs(*snapshot.store(), *analyzed, part.touches) : Status();
        const std::lock_guard lock(mutex);
        history.merge(std::move(part));
        return status;
    };
    std::set<const Summary*> passed_over;
    Sweep swept = sweep(snapshot, selection, progress, [&](const Summary& summary, std::size_t, auto&) -> Status {
        if (!tells_unknown_commands(summary, selection.scope) ||
            snapshot.outline(summary).may_match(pattern, summary.cwd)) {
            return add(summary);
        }
        const std::lock_guard lock(mutex);
        passed_over.insert(&summary);
        return {};
    });
    // Only now is it known which files are meant, and so which changes to whole folders reach them.
    const std::set<std::string> files = paths_in(history, pattern);
    const std::set<std::string_view> views(files.begin(), files.end());
    const auto reaches_them = [&views](const effects::FileEffect& effect) {
        return effect.action != effects::Action::Read && analysis::sweeps_over_any(effect, views);
    };
    const Sweep rest = sweep(snapshot, selection, {}, [&](const Summary& summary, std::size_t, auto&) -> Status {
        if (swept.cancelled || !passed_over.contains(&summary)) {
            return {};
        }
        if (!views.empty() && std::ranges::any_of(snapshot.outline(summary).sweeping_effects(), reaches_them)) {
            return add(summary);
        }
        const std::lock_guard lock(mutex);
        history.unknown_commands += summary.unknown_commands;
        return {};
    });
    swept.problems.insert(swept.problems.end(), rest.problems.begin(), rest.problems.end());
    history.finish(pattern);
    return swept.answer(std::move(history));
}

}  // namespace aftertrace::queries
