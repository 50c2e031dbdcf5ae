#include "report/text/finding_text.h"

#include <algorithm>

#include "base/text.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::report {

std::string finding_detail(const rules::Finding& finding) {
    return finding.secrets.empty() ? finding.detail : join(finding.secrets, ", ") + " " + finding.detail;
}

std::string finding_text(const rules::Finding& finding) {
    return finding.detail.empty() ? finding.title : finding.title + ": " + finding_detail(finding);
}

std::string group_headline(const analysis::FindingGroup& group) {
    const analysis::FindingRow& latest = group.latest();
    std::string text = fmt::format("{} {}", name_of(latest.finding.severity), latest.finding.rule);
    if (group.rows.size() > 1) {
        text += " ×" + grouped(group.rows.size());
    }
    const std::string_view outcome = outcome_remark(latest.origin);
    const auto shares_it = [outcome](const analysis::FindingRow& row) { return outcome_remark(row.origin) == outcome; };
    if (!outcome.empty() && std::ranges::all_of(group.rows, shares_it)) {
        text += fmt::format(" ({})", outcome);
    }
    return latest.is_open() ? text : text + " (reviewed)";
}

Tone tone_of(rules::Severity severity) {
    if (severity >= rules::Severity::High) {
        return Tone::Bad;
    }
    return severity == rules::Severity::Medium ? Tone::Warning : Tone::Plain;
}

}  // namespace aftertrace::report
