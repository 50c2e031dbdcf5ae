#include "queries/findings.h"

#include <algorithm>
#include <iterator>
#include <mutex>

#include "base/glob.h"
#include "base/text.h"
#include "queries/session_sweep.h"

namespace aftertrace::queries {

Answer<Findings> findings(const library::Snapshot& snapshot, const Selection& selection, const FindingFilter& filter,
                          const Progress& progress) {
    Findings all;
    std::mutex mutex;
    Sweep swept =
        sweep(snapshot, selection, progress, [&](const analysis::Summary& summary, std::size_t, auto&) -> Status {
            if (summary.findings + summary.reviewed_findings == 0) {
                return {};
            }
            ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
            auto own = analysis::findings_of(*analyzed, selection.scope, selection.is_one_session());
            const std::lock_guard lock(mutex);
            std::move(own.begin(), own.end(), std::back_inserter(all.rows));
            return {};
        });
    all.filtered_out =
        std::erase_if(all.rows, [rule = to_lower(filter.rule), &filter](const analysis::FindingRow& row) {
            return row.finding.severity < filter.min_severity || !glob_matches(rule, to_lower(row.finding.rule));
        });
    analysis::sort_gravest_first(all.rows);
    return swept.answer(std::move(all));
}

Findings findings(std::span<const analysis::AnalyzedPtr> sessions, const analysis::Scope& scope) {
    Findings all;
    for (const analysis::AnalyzedPtr& analyzed : sessions) {
        auto own = analysis::findings_of(*analyzed, scope, sessions.size() == 1);
        std::move(own.begin(), own.end(), std::back_inserter(all.rows));
    }
    analysis::sort_gravest_first(all.rows);
    return all;
}

Status check_rule_exists(const std::string& glob, const rules::RuleSet& rules) {
    const std::vector<rules::RuleInfo> known = rules.list();
    std::vector<std::string_view> ids;
    for (const rules::RuleInfo& rule : known) {
        if (glob_matches(to_lower(glob), to_lower(rule.id))) {
            return {};
        }
        ids.emplace_back(rule.id);
    }
    const std::string_view meant = closest_choice(glob, ids);
    return meant.empty() ? fail("no rule `{}`; `aftertrace rules` lists them", glob)
                         : fail("no rule `{}`; did you mean `{}`?", glob, meant);
}

}  // namespace aftertrace::queries
