#include "models/triage_rows.h"

#include <algorithm>

#include "models/answer_rows.h"
#include "queries/findings.h"
#include "report/text/answer_text.h"
#include "report/text/secret_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using queries::ResolveAs;

constexpr const char* kClosedFold = "closed";

std::string group_fold_key(const analysis::FindingRow& row) {
    return row.group + (row.is_open() ? ":open" : ":closed");
}

Row describe_secret(const TriageItem& item) {
    const analysis::SecretFlow& flow = *item.secret;
    Cell state{"rotate", flow.hosts.empty() ? Tone::Warning : Tone::Danger, Glyph::Key};
    if (!flow.needs_rotating()) {
        state = {item.status() == ResolveAs::Open ? "unlikely" : text_of(name_of(item.status())), Tone::Muted,
                 Glyph::Key};
    }
    const auto sent =
        std::ranges::find_if(flow.steps, [](const analysis::FlowStep& step) { return !step.hosts.empty(); });
    const analysis::FlowStep& step = sent != flow.steps.end() ? *sent : flow.steps.front();
    return {.cells = {state,
                      {secret_name(flow)},
                      muted(line_of(report::flow_step_text(step))),
                      {},
                      muted(when_text(step.origin.time))},
            .target = Focus::secret(flow.key()),
            .tooltip = line_of(report::secret_title(flow)) + '\n' + line_of(flow.reason)};
}

}  // namespace

ResolveAs TriageItem::status() const {
    if (secret != nullptr) {
        return secret->status;
    }
    return findings.front().is_open() ? ResolveAs::Open : ResolveAs::Reviewed;
}

std::vector<std::string> TriageItem::ids() const {
    if (secret != nullptr) {
        return {secret->key()};
    }
    // Not the group's id, which would also take in repeats that are outside the time range or came since.
    std::vector<std::string> each;
    std::ranges::transform(findings, std::back_inserter(each), &analysis::FindingRow::id);
    return each;
}

Columns TriageRows::columns() {
    return {{"Severity", "00 not-secret0"},
            {"What", nullptr},
            {"Where", nullptr},
            {"Times", "×000", true},
            {"When", "Mar 00 00:00", true, true}};
}

TriageRows::TriageRows(OpenSessionsPtr sessions, SecretsPtr secrets, const TimeRange& range, const Folds& folds)
    : sessions_(std::move(sessions)),
      secrets_(std::move(secrets)),
      range_(range),
      groups_(analysis::group_findings(queries::findings(sessions_->loaded, range.scope()).rows)) {
    open_ = add_subjects(true, folds);
    const std::size_t heading = items_.size();
    const Fold fold = folds.state(kClosedFold, false);
    items_.push_back({.fold = fold});
    closed_ = add_subjects(false, folds);
    if (closed_ == 0 || fold == Fold::Closed) {
        items_.resize(closed_ == 0 ? heading : heading + 1);
    }
}

std::size_t TriageRows::add_subjects(bool open, const Folds& folds) {
    std::size_t count = 0;
    for (const analysis::FindingGroup& group : groups_) {
        if (group.latest().is_open() != open) {
            continue;
        }
        ++count;
        const Fold fold = group.rows.size() == 1 ? Fold::Leaf : folds.state(group_fold_key(group.latest()), false);
        items_.push_back({.findings = group.rows, .fold = fold});
        for (std::size_t at = 0; fold == Fold::Open && at < group.rows.size(); ++at) {
            items_.push_back({.findings = std::span(group.rows).subspan(at, 1), .depth = 1});
        }
    }
    for (const analysis::SecretFlow& flow : *secrets_) {
        if (flow.needs_rotating() == open && turns_up_in(flow, range_)) {
            ++count;
            items_.push_back({.secret = &flow});
        }
    }
    return count;
}

int TriageRows::find(const Focus& target) const {
    return first_where([&](const TriageItem& each) {
        if (each.secret != nullptr) {
            return target == Focus::secret(each.secret->key());
        }
        return std::ranges::any_of(each.findings, [&](const auto& row) { return target_of(row) == target; });
    });
}

Focus TriageRows::target_of(const analysis::FindingRow& row) const {
    Focus target = focus_of(row.origin);
    if (row.origin.call == kNone && row.activity != kNone) {
        target.kind = Focus::Kind::Process;
        target.index = sessions_->find(row.origin.session)->session.processes.activities[row.activity].process;
    }
    return target;
}

Row TriageRows::describe_findings(const TriageItem& item) const {
    const analysis::FindingRow& row = item.findings.front();
    Cell where = origin_cell(row.origin, *sessions_);
    if (item.findings.size() > 1 && !row.finding.detail.empty()) {
        where.text = summary_text(row.finding.detail, row.origin.project);
    } else if (const std::string_view remark = report::outcome_remark(row.origin); !remark.empty()) {
        where.text.prepend('(' + text_of(remark) + ") ");
    }
    const Cell severity =
        row.is_open() ? severity_cell(row.finding.severity) : Cell{"dismissed", Tone::Muted, Glyph::Dash};
    return {.cells = {severity,
                      {capitalised(row.finding.title), row.is_open() ? Tone::Normal : Tone::Muted},
                      where,
                      muted(item.findings.size() > 1 ? "×" + QString::number(item.findings.size()) : QString()),
                      muted(when_text(row.origin.time))},
            .target = target_of(row),
            .depth = item.depth,
            .fold = item.fold,
            .fold_key = group_fold_key(row),
            .tooltip = line_of(report::finding_text(row.finding)) + '\n' + line_of(report::origin_text(row.origin))};
}

Row TriageRows::describe(const TriageItem& item) const {
    if (item.is_subject()) {
        return item.secret != nullptr ? describe_secret(item) : describe_findings(item);
    }
    return {.cells = {muted("Closed"), muted(text_of(report::grouped(closed_)) + " dismissed, rotated or unlikely"),
                      muted(open_ == 0 ? "Nothing is open" : "")},
            .fold = item.fold,
            .fold_key = kClosedFold};
}

}  // namespace aftertrace::viewer
