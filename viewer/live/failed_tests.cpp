#include "live/failed_tests.h"

#include <algorithm>

#include "queries/story.h"

namespace aftertrace::viewer {

std::vector<session::Index> FailedTests::of(const library::Snapshot& snapshot,
                                            const analysis::AnalyzedSession& analyzed) {
    constexpr std::size_t kMaxRunsJudged = 200;
    std::vector<session::Index> runs;
    for (auto index = static_cast<session::Index>(analyzed.calls.size());
         index-- > 0 && runs.size() < kMaxRunsJudged;) {
        if (analyzed.calls[index].tests != analysis::TestCommand::No &&
            analyzed.session.calls[index].outcome == record::Outcome::Ok) {
            runs.push_back(index);
        }
    }
    if (runs.empty()) {
        return {};
    }
    const Result<library::Bodies> bodies = snapshot.bodies(analyzed.session);
    if (!bodies) {
        return {};
    }
    std::erase_if(runs, [&](session::Index index) {
        const auto [known, is_new] = failed_.try_emplace({index, analyzed.session.calls[index].result.offset});
        if (is_new) {
            known->second = !queries::failed_tests_line(analyzed, *bodies, index).empty();
        }
        return !known->second;
    });
    std::reverse(runs.begin(), runs.end());
    return runs;
}

}  // namespace aftertrace::viewer
