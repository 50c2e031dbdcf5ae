#include "analysis/findings.h"

#include <algorithm>

namespace aftertrace::analysis {

std::vector<Flagged> findings_of(const Review& review, const Scope& scope, bool alone) {
    std::vector<Flagged> findings;
    for (const Risk& risk : review.risks) {
        if (scope.includes(risk.time) && !belongs_elsewhere(review, risk.call, risk.activity, alone)) {
            findings.push_back({origin_of(review, risk.time, risk.call, risk.activity), risk.finding, risk.activity});
        }
    }
    sort_gravest_first(findings);
    return findings;
}

void sort_gravest_first(std::vector<Flagged>& findings) {
    std::stable_sort(findings.begin(), findings.end(), [](const Flagged& left, const Flagged& right) {
        return left.finding.severity != right.finding.severity ? left.finding.severity > right.finding.severity
                                                               : is_earlier(right.origin, left.origin);
    });
}

}  // namespace aftertrace::analysis
