#include "queries/spend.h"

#include <algorithm>

#include "analysis/period.h"

namespace aftertrace::queries {

analysis::CostBreakdown spend(const library::Snapshot& snapshot, const Selection& selection,
                              analysis::CostGroup group) {
    if (selection.sessions.empty()) {
        return cost_by(snapshot.summaries(), group, selection.scope);
    }
    std::vector<analysis::Summary> named;
    for (const std::string& id : selection.sessions) {
        if (const analysis::Summary* summary = snapshot.summary(id)) {
            named.push_back(*summary);
        }
    }
    return cost_by(named, group, selection.scope);
}

std::vector<ProjectDay> spend_by_project_and_day(const library::Snapshot& snapshot, const analysis::Scope& scope) {
    std::vector<ProjectDay> days;
    for (const analysis::Summary& summary : snapshot.summaries()) {
        for (const auto& spent : analysis::cost_by({&summary, 1}, analysis::CostGroup::Day, scope).rows) {
            days.push_back({summary.project, spent.key, spent.usd});
        }
    }
    return days;
}

Figures figures_of(const library::Snapshot& snapshot, std::span<const analysis::AnalyzedPtr> sessions,
                   const analysis::Scope& scope) {
    const analysis::Prices& prices = snapshot.prices();
    Figures figures;
    for (std::uint32_t owner = 0; owner < sessions.size(); ++owner) {
        const session::Session& session = sessions[owner]->session;
        analysis::Summary& summary = figures.summaries.emplace_back(summary_of(*sessions[owner], prices));
        if (scope.since != 0 || scope.until != INT64_MAX) {
            analysis::Period period = period_of(session, summary.cost, prices, scope);
            summary.tally = period.tally;
            summary.cost = std::move(period.cost);
        }
        figures.tally += summary.tally;
        for (const analysis::CostStep& step : cost_steps(session, prices)) {
            if (scope.includes(step.time)) {
                figures.steps.push_back({step.time, step.usd, 0, owner, step.agent});
            }
        }
    }
    if (sessions.size() > 1) {
        std::stable_sort(figures.steps.begin(), figures.steps.end(),
                         [](const auto& a, const auto& b) { return a.time < b.time; });
    }
    double total = 0;
    for (Figures::Step& step : figures.steps) {
        total += step.usd;
        step.total = total;
    }
    figures.by_model = analysis::cost_by(figures.summaries, analysis::CostGroup::Model);
    figures.by_agent = analysis::cost_by(figures.summaries, analysis::CostGroup::Agent);
    return figures;
}

session::Index call_after(const session::Session& session, const Figures::Step& step) {
    const session::Index call = analysis::call_nearest(session, step.time, step.agent);
    const bool is_same_turn = call != session::kNone &&
                              prompt_before(session, session.calls[call].started) == prompt_before(session, step.time);
    return is_same_turn ? call : session::kNone;
}

}  // namespace aftertrace::queries
