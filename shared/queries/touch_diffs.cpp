#include "queries/touch_diffs.h"

#include <tuple>

#include "queries/questions.h"

namespace aftertrace::queries {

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
