#include "analysis/findings.h"

#include <algorithm>

namespace aftertrace::analysis {

std::vector<FindingRow> findings_of(const AnalyzedSession& analyzed, const Scope& scope, bool single_session) {
    std::vector<FindingRow> findings;
    for (const SessionFinding& risk : analyzed.findings) {
        if (scope.includes(risk.time) && !belongs_elsewhere(analyzed, risk.call, risk.activity, single_session)) {
            findings.push_back({origin_of(analyzed, risk.time, risk.call, risk.activity), risk.finding, risk.activity});
        }
    }
    sort_gravest_first(findings);
    return findings;
}

void sort_gravest_first(std::vector<FindingRow>& findings) {
    std::stable_sort(findings.begin(), findings.end(), [](const FindingRow& left, const FindingRow& right) {
        return left.finding.severity != right.finding.severity ? left.finding.severity > right.finding.severity
                                                               : is_earlier(right.origin, left.origin);
    });
}

}  // namespace aftertrace::analysis
