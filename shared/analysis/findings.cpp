#include "analysis/findings.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "crypto/hash.h"

namespace aftertrace::analysis {
namespace {

/// Resolutions are stored under these, so what goes into one must never change.
std::string short_digest(std::string_view prefix, const std::string& text) {
    constexpr std::size_t kBytes = 5;
    const crypto::Digest digest = crypto::hash({text});
    return std::string(prefix) + to_hex(std::span(digest).first(kBytes));
}

}  // namespace

std::string finding_id(const AnalyzedSession& analyzed, const SessionFinding& found) {
    const session::Session& session = analyzed.session;
    std::string cause = found.call == kNone ? "" : session.calls[found.call].id.str();
    if (cause.empty()) {
        cause = fmt::format("{}\n{}", found.time, found.finding.detail);
    }
    return short_digest(kFindingPrefix, fmt::format("{}\n{}\n{}", session.id, found.finding.rule, cause));
}

FindingRow finding_row(const AnalyzedSession& analyzed, const SessionFinding& found) {
    const rules::Finding& finding = found.finding;
    const std::string repeated =
        fmt::format("{}\n{}\n{}\n{}", analyzed.session.id, finding.rule, name_of(finding.severity), finding.subject);
    return {.origin = origin_of(analyzed, found.time, found.call, found.activity),
            .finding = finding,
            .activity = found.activity,
            .id = finding_id(analyzed, found),
            .group = short_digest(kGroupPrefix, repeated),
            .status = found.status};
}

std::vector<FindingRow> findings_of(const AnalyzedSession& analyzed, const Scope& scope, bool single_session) {
    std::vector<FindingRow> findings;
    for (const SessionFinding& found : analyzed.findings) {
        if (scope.includes(found.time) && !belongs_elsewhere(analyzed, found.call, found.activity, single_session)) {
            findings.push_back(finding_row(analyzed, found));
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

std::vector<FindingGroup> group_findings(std::span<const FindingRow> rows) {
    std::map<std::pair<std::string_view, FindingStatus>, std::size_t> positions;
    std::vector<FindingGroup> groups;
    for (const FindingRow& row : rows) {
        const auto [position, is_new] = positions.try_emplace({row.group, row.status}, groups.size());
        if (is_new) {
            groups.emplace_back();
        }
        groups[position->second].rows.push_back(row);
    }
    return groups;
}

}  // namespace aftertrace::analysis
