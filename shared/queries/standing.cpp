#include "queries/standing.h"

#include <algorithm>
#include <iterator>

namespace aftertrace::queries {

Review standing_of(std::span<const analysis::AnalyzedPtr> sessions, std::span<const analysis::SecretFlow> secrets,
                   const analysis::Prices& prices) {
    Review standing;
    for (const analysis::AnalyzedPtr& analyzed : sessions) {
        const analysis::Summary summary = analysis::summary_of(*analyzed, prices);
        standing.summary.gaps += summary.gaps;
        standing.summary.problem += summary.problem;
        std::ranges::copy_if(analysis::findings_of(*analyzed, {}, sessions.size() == 1),
                             std::back_inserter(standing.findings), &analysis::FindingRow::is_open);
        std::optional<LastTest> test = last_test(*analyzed);
        if (test && (!standing.last_test || standing.last_test->passed != false)) {
            standing.last_test = std::move(test);
        }
    }
    analysis::sort_gravest_first(standing.findings);
    std::ranges::copy_if(secrets, std::back_inserter(standing.secrets),
                         [](const analysis::SecretFlow& flow) { return flow.status == store::ResolutionStatus::Open; });
    return standing;
}

}  // namespace aftertrace::queries
