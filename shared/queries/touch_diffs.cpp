#include "queries/touch_diffs.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "library/bodies.h"
#include "queries/call_diffs.h"

namespace aftertrace::queries {
namespace {

bool may_have_diff(const analysis::FileTouch& touch) {
    const effects::FileEffect& effect = touch.effect;
    return touch.call != session::kNone && effect.action != effects::Action::Read &&
           effect.evidence != effects::TouchSource::Inferred;
}

}  // namespace

Status attach_diffs(const store::Store& store, const analysis::AnalyzedSession& analyzed,
                    std::span<analysis::FileTouch> touches) {
    if (std::none_of(touches.begin(), touches.end(), may_have_diff)) {
        return {};
    }
    ASSIGN_OR_RETURN(const library::Bodies bodies, library::Bodies::open(store, analyzed.session));
    std::map<session::Index, std::multimap<std::string_view, analysis::FileTouch*>> by_call;
    for (analysis::FileTouch& touch : touches) {
        if (may_have_diff(touch)) {
            by_call[touch.call].insert({{touch.effect.path, &touch}, {touch.effect.renamed_to, &touch}});
        }
    }
    for (const auto& [index, by_path] : by_call) {
        std::vector<std::string> paths;
        for (const auto& [path, touch] : by_path) {
            paths.emplace_back(path);
        }
        for (const auto& diff : diffs_of_call(bodies, analyzed.session.calls[index], paths)) {
            for (auto [match, end] = by_path.equal_range(diff.path); match != end; ++match) {
                match->second->diffs.push_back(diff);
            }
        }
    }
    return {};
}

void attach_first_diffs(const library::Snapshot& snapshot, std::span<analysis::FileTouch> touches, std::size_t count,
                        const Progress& progress) {
    analysis::AnalyzedPtr analyzed;
    std::size_t tried = 0;
    for (analysis::FileTouch& touch : touches) {
        if (touch.effect.action == effects::Action::Read || touch.origin.call == session::kNone) {
            continue;
        }
        if (tried == count || (progress && !progress(tried, count))) {
            return;
        }
        ++tried;
        if (!analyzed || analyzed->session.id != touch.origin.session) {
            analyzed = snapshot.analyze(touch.origin.session).value_or(nullptr);
        }
        // The log may have been replaced since the touch was found in it.
        if (analyzed && session::find_call(analyzed->session, touch.origin.call_id) == touch.origin.call) {
            std::ignore = attach_diffs(*snapshot.store(), *analyzed, {&touch, 1});
        }
    }
}

}  // namespace aftertrace::queries
