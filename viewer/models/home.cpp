#include "models/home.h"

#include <algorithm>
#include <map>

#include "base/moment.h"
#include "base/path.h"
#include "models/answer_rows.h"
#include "models/session_rows.h"
#include "models/spend_rows.h"
#include "queries/activity.h"
#include "queries/questions.h"
#include "queries/spend.h"
#include "report/text/answer_text.h"
#include "report/text/secret_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using analysis::CostGroup;
using analysis::Summary;

constexpr std::size_t kMaxProjectsCharted = 5;
constexpr std::size_t kMaxSessionsRanked = 100;

Row attention_row(const Cell& state, const QString& what, const Summary& summary, Millis time) {
    return {.cells = {state,
                      {what},
                      {title_of(summary), Tone::Muted},
                      muted(project_name(summary.project)),
                      muted(when_text(time))},
            .target = {Focus::Kind::Session, summary.id},
            .tooltip = what + '\n' + title_of(summary)};
}

RowsPtr attention_rows(const Catalog& catalog, std::span<const approvals::HeldCall> held,
                       const analysis::Scope& scope) {
    auto rows = std::make_shared<ListedRows>();
    for (const approvals::HeldCall& call : held) {
        const Summary* summary = catalog.find(call.session);
        const QString why = call.reasons.empty() ? line_of(call.rule) : capitalised(call.reasons.front().title);
        rows->add(attention_row(state_cell(queries::SessionState::Held), why,
                                summary != nullptr ? *summary : Summary{call.session}, call.held_at));
    }
    std::vector<const Summary*> flagged;
    for (const Summary& summary : catalog.summaries) {
        if (!scope.includes(summary)) {
            continue;
        }
        if (const auto state = queries::state_of(summary, held, now()); state == queries::SessionState::Waiting) {
            rows->add(attention_row(state_cell(state), "Waiting for you", summary, summary.last_activity));
        }
        if (!summary.problem.empty()) {
            rows->add(attention_row({"unreadable", Tone::Danger, Glyph::Gap}, line_of(summary.problem), summary,
                                    summary.last_activity));
        }
        if (summary.worst.severity >= rules::Severity::Medium) {
            flagged.push_back(&summary);
        }
    }
    std::stable_sort(flagged.begin(), flagged.end(),
                     [](const Summary* a, const Summary* b) { return a->worst.severity > b->worst.severity; });
    for (const Summary* summary : flagged) {
        const QString more = summary->findings > 1 ? QString(", and %1 more").arg(summary->findings - 1) : QString();
        rows->add(attention_row(severity_cell(summary->worst.severity), capitalised(summary->worst.title) + more,
                                *summary, summary->last_activity));
    }
    return rows;
}

/// Its name, and as much of its folder as tells it from the others.
QString distinct_name(const std::string& project, std::span<const analysis::CostBreakdown::Row> all) {
    std::size_t start = project.rfind('/');
    while (start != 0 && start != std::string::npos && std::ranges::any_of(all, [&](const auto& other) {
               return other.key != project && other.key.ends_with(std::string_view(project).substr(start));
           })) {
        start = project.rfind('/', start - 1);
    }
    return start == project.rfind('/') ? project_name(project) : line_of(project.substr(start + 1));
}

DailySpend daily_spend(const Catalog& catalog, const analysis::CostBreakdown& projects, const analysis::Scope& scope) {
    DailySpend daily{.billing = catalog.billing};
    const std::size_t charted = std::min(projects.rows.size(), kMaxProjectsCharted);
    const auto named = std::span(projects.rows).first(charted);
    for (const analysis::CostBreakdown::Row& project : named) {
        daily.projects.push_back(distinct_name(project.key, named));
    }
    if (projects.rows.size() > charted) {
        daily.projects.emplace_back("others");
    }
    std::map<std::string, DailySpend::Day> days;
    for (const queries::ProjectDay& spent : queries::spend_by_project_and_day(*catalog.snapshot, scope)) {
        const auto project = std::ranges::find(named, spent.project, &analysis::CostBreakdown::Row::key);
        DailySpend::Day& day = days[spent.day];
        day.usd.resize(daily.projects.size());
        day.usd[static_cast<std::size_t>(project - named.begin())] += spent.usd;
        day.total += spent.usd;
    }
    for (auto& [date, day] : days) {
        day.start = parse_moment(date, now(), Edge::Start).value_or(0);
        daily.days.push_back(std::move(day));
    }
    return daily;
}

RowsPtr expensive_session_rows(const Catalog& catalog, const analysis::CostBreakdown& spend) {
    auto rows = std::make_shared<ListedRows>();
    for (const auto& row : std::span(spend.rows).first(std::min(spend.rows.size(), kMaxSessionsRanked))) {
        const Summary& summary = *catalog.find(row.key);
        rows->add({.cells = {{.text = title_of(summary), .share = row.usd / std::max(1e-9, spend.rows.front().usd)},
                             muted(project_name(summary.project)),
                             muted(when_text(summary.last_activity)),
                             {text_of(report::dollars(row.usd, catalog.billing))}},
                   .target = {Focus::Kind::Session, summary.id}});
    }
    return rows;
}

}  // namespace

Columns Home::attention_columns() {
    return {{"State", "00unreadable"},
            {"What", nullptr},
            {"Session", nullptr},
            {"Project", "a project's name", false, true},
            {"When", "Mar 00 00:00", true}};
}

Columns Home::session_columns() {
    return {{"Session", nullptr},
            {"Project", "a project's name", false, true},
            {"When", "Mar 00 00:00", true},
            {"Cost", "$00000.00", true}};
}

Home::Home(const Catalog& catalog, std::span<const approvals::HeldCall> held, const TimeRange& dates)
    : attention(attention_rows(catalog, held, dates.scope())) {
    // A total of the sessions that have been read so far would pass for the whole.
    if (!catalog.snapshot) {
        return;
    }
    const auto spend_by = [&](CostGroup group) { return queries::spend(*catalog.snapshot, {dates.scope()}, group); };
    const analysis::CostBreakdown projects = spend_by(CostGroup::Project);
    const analysis::CostBreakdown each = spend_by(CostGroup::Session);

    const analysis::Cost cost{
        .known = true, .complete = each.complete, .usd = each.usd, .unpriced_models = each.unpriced_models};
    total = text_of(report::cost_text(cost, catalog.billing) + " in " + report::counted(each.rows.size(), "session"));
    daily = daily_spend(catalog, projects, dates.scope());
    sessions = expensive_session_rows(catalog, each);
    by_project = spend_rows(projects, catalog.billing);
    by_model = spend_rows(spend_by(CostGroup::Model), catalog.billing);
}

RowsPtr rotation_rows(const library::Snapshot& snapshot, const TimeRange& dates, const Progress& progress) {
    auto rows = std::make_shared<ListedRows>();
    for (const analysis::SecretFlow& flow : queries::secret_flows(snapshot, {dates.scope()}, progress).value) {
        const analysis::FlowStep& last = flow.steps.back();
        const Summary* summary = snapshot.summary(last.origin.session);
        if (flow.needs_rotating() && summary != nullptr) {
            rows->add(attention_row({"rotate", flow.hosts.empty() ? Tone::Warning : Tone::Danger, Glyph::Key},
                                    secret_name(flow) + ", " + line_of(report::flow_step_text(last)), *summary,
                                    last.origin.time));
        }
    }
    return rows;
}

}  // namespace aftertrace::viewer
