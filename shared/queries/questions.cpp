#include "queries/questions.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>
#include <set>

#include "library/bodies.h"
#include "library/touch_outline.h"
#include "queries/call_diffs.h"
#include "queries/session_sweep.h"

namespace aftertrace::queries {
namespace {

using analysis::Summary;

bool may_have_diff(const analysis::FileTouch& touch) {
    const effects::FileEffect& effect = touch.effect;
    return touch.call != session::kNone && effect.action != effects::Action::Read &&
           effect.evidence != effects::TouchSource::Inferred;
}

/// Whether the summary's count is that of the range.
bool tells_unknown_commands(const Summary& summary, const analysis::Scope& scope) {
    return summary.unknown_commands == 0 || (scope.includes(summary.started) && scope.includes(summary.last_activity));
}

std::set<std::string> paths_in(const analysis::FileHistory& history, const analysis::PathPattern& pattern) {
    std::set<std::string> paths;
    for (const analysis::FileTouch& touch : history.touches) {
        for (const std::string* path : {&touch.effect.path, &touch.effect.renamed_to}) {
            if (pattern.matches(*path)) {
                paths.insert(*path);
            }
        }
    }
    return paths;
}

}  // namespace

Status attach_diffs(const store::Store& store, const analysis::AnalyzedSession& analyzed,
                    std::span<analysis::FileTouch> touches) {
    if (std::none_of(touches.begin(), touches.end(), may_have_diff)) {
        return {};
    }
    ASSIGN_OR_RETURN(const library::Bodies bodies, library::Bodies::open(store, analyzed.session));
    std::map<session::Index, std::multimap<std::string, analysis::FileTouch*>> by_call;
    for (analysis::FileTouch& touch : touches) {
        if (may_have_diff(touch)) {
            by_call[touch.call].insert({{touch.effect.path, &touch}, {touch.effect.renamed_to, &touch}});
        }
    }
    for (const auto& [index, by_path] : by_call) {
        std::vector<std::string> paths;
        for (const auto& [path, touch] : by_path) {
            paths.push_back(path);
        }
        for (const auto& diff : diffs_of_call(bodies, analyzed.session.calls[index], paths)) {
            for (auto [match, end] = by_path.equal_range(diff.path); match != end; ++match) {
                match->second->diffs.push_back(diff);
            }
        }
    }
    return {};
}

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

Answer<std::vector<analysis::SecretFlow>> secret_flows(const library::Snapshot& snapshot, const Selection& selection,
                                                       const Progress& progress) {
    std::vector<analysis::SecretFlow> flows;
    std::set<std::string> selected;
    std::map<std::string, std::set<std::string>> transcripts;  // a fork's holds the value too
    std::mutex mutex;
    Sweep swept = sweep(snapshot, {}, progress, [&](const analysis::Summary& summary, std::size_t, auto&) -> Status {
        if (summary.secret_sightings == 0 && summary.inherited_calls == 0) {
            return {};
        }
        ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
        std::vector<analysis::SecretFlow> own = unmerged_flows(*analyzed);
        const bool in_selection = is_selected(selection, summary);
        const std::lock_guard lock(mutex);
        std::move(own.begin(), own.end(), std::back_inserter(flows));
        for (const analysis::SecretSighting& sighting : analyzed->secrets) {
            if (in_selection && selection.scope.includes(sighting.time)) {
                selected.insert(analysis::key_of(sighting));
            }
            for (std::string& path : analysis::transcripts_of(*analyzed, sighting)) {
                transcripts[sighting.fingerprint].insert(std::move(path));
            }
        }
        return {};
    });
    flows = analysis::merge_flows(std::move(flows));
    apply_resolutions(flows, snapshot.resolutions());
    std::erase_if(flows, [&](const analysis::SecretFlow& flow) {
        return std::ranges::none_of(flow.steps, [&](const auto& step) { return selected.contains(step.key); });
    });
    for (analysis::SecretFlow& flow : flows) {
        const std::set<std::string>& paths = transcripts[flow.fingerprint];
        std::copy_if(paths.begin(), paths.end(), std::back_inserter(flow.transcripts),
                     [](const std::string& path) { return stamp_of(path).exists(); });
    }
    return swept.answer(std::move(flows));
}

}  // namespace aftertrace::queries
