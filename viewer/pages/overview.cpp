#include "pages/overview.h"

#include <QStringList>
#include <algorithm>
#include <array>

#include "base/text.h"
#include "models/session_rows.h"
#include "models/spend_rows.h"
#include "queries/gate.h"
#include "report/text/gate_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using analysis::Summary;

constexpr std::size_t kMaxVerdicts = 12;

Tile cost_tile(const std::vector<Summary>& summaries, const analysis::CostBreakdown& spend, const Setup& setup) {
    const analysis::Cost cost{
        .known = std::any_of(summaries.begin(), summaries.end(), [](const Summary& each) { return each.cost.known; }),
        .complete = spend.complete,
        .usd = spend.usd,
        .unpriced_models = spend.unpriced_models};
    QString note = compact_number(spend.tokens.total()) + " tokens";
    if (!cost.known) {
        note = "no usage recorded";
    } else if (!cost.unpriced_models.empty()) {
        note = "unpriced: " + line_of(join(cost.unpriced_models, ", "));
    }
    return {"Cost", {text_of(report::cost_text(cost, setup.billing()))}, note};
}

rules::Severity worst_of(const std::vector<Summary>& summaries) {
    rules::Severity worst = rules::Severity::None;
    for (const Summary& summary : summaries) {
        worst = std::max(worst, summary.worst.severity);
    }
    return worst;
}

Tile health_tile(const std::vector<Summary>& summaries, const analysis::Tally& all) {
    int lowest = 100;
    for (const Summary& summary : summaries) {
        lowest = std::min(lowest, summary.tally.health());
    }
    const std::string denied = all.denied == 0 ? "" : ", " + report::grouped(all.denied) + " denied";
    return {summaries.size() > 1 ? "Lowest health" : "Health",
            {QString::number(lowest), tone_of_health(lowest, worst_of(summaries))},
            text_of(report::grouped(all.failed) + " failed" + denied)};
}

/// "cost, health"
QString exceeded_limits(const queries::GateResult& result) {
    constexpr std::array kLimitNames{"cost", "failures", "health", "findings"};
    static_assert(kLimitNames.size() == kEnumNames<analysis::GateKey>.size());
    QStringList exceeded;
    for (const queries::SessionVerdict& judged : result.sessions) {
        for (const analysis::GateCheck& check : judged.checks) {
            if (check.breached) {
                exceeded << kLimitNames[static_cast<std::size_t>(check.key)];
            }
        }
    }
    exceeded.removeDuplicates();
    return exceeded.join(", ");
}

Tile limits_tile(const queries::GateResult& result, Tone passed) {
    if (result.verdict == queries::Verdict::Passed) {
        return {"Limits", {"Met", passed}, "none is exceeded"};
    }
    if (result.verdict == queries::Verdict::Breached) {
        return {"Limits", {"Exceeded", Tone::Danger}, exceeded_limits(result)};
    }
    return {"Limits", {"Unknown", Tone::Warning}, line_of(report::verdict_text(result))};
}

Tile capture_tile(const analysis::Tally& all) {
    const bool whole = all.calls > 0 && all.live == all.calls;
    return {"Calls",
            {text_of(report::grouped(all.calls))},
            whole ? "all captured live" : text_of(report::grouped(all.live)) + " captured live"};
}

TimeAxis axis_of_steps(const std::vector<CostCurve::Step>& steps) {
    TimeAxis::Builder axis;
    for (const CostCurve::Step& step : steps) {
        axis.add(step.time, step.time);
    }
    return axis.build();
}

Span verdict_of(const analysis::GateCheck& check, Tone passed) {
    if (check.breached) {
        return {"Exceeded", Tone::Danger};
    }
    return check.applies ? Span{"Met", passed} : Span{"No limit", Tone::Muted};
}

void add_verdict(Page& page, const queries::SessionVerdict& judged, analysis::Billing billing, Tone passed) {
    const Summary& summary = judged.summary;
    page.field("Unknown", {line_of(judged.reason), Tone::Warning});
    page.field("Health", {text_of(report::health_arithmetic(summary.tally))});
    for (const analysis::GateCheck& check : judged.checks) {
        page.add(Block::Style::Field,
                 {verdict_of(check, passed), {line_of(report::gate_text(check, summary, billing))}});
    }
    page.field("Capture", {text_of(report::capture_text(summary.tally))});
    if (summary.gaps > 0) {
        page.field("Gaps",
                   {text_of(report::counted(summary.gaps, "place")) + " where the record is not whole", Tone::Warning});
    }
}

Page verdicts_of(queries::GateResult result, Tone passed) {
    Page page;
    std::vector<queries::SessionVerdict>& judged = result.sessions;
    std::stable_partition(judged.begin(), judged.end(),
                          [](const auto& each) { return each.verdict != queries::Verdict::Passed; });
    for (std::size_t at = 0; at < std::min(judged.size(), kMaxVerdicts); ++at) {
        const Summary& summary = judged[at].summary;
        if (judged.size() > 1) {
            page.add(Block::Style::Entry, {page.link(title_of(summary), {Focus::Kind::Session, summary.id})});
        }
        add_verdict(page, judged[at], result.gate.billing, passed);
    }
    page.note_rest(judged.size(), kMaxVerdicts, "session");
    return page;
}

}  // namespace

Focus CostCurve::cause_of(const Step& step) const {
    const session::Session& session = sessions->loaded[step.owner]->session;
    if (const Index call = queries::call_after(session, step); call != kNone) {
        return Focus::call(session.id, session.calls[call].id);
    }
    const Index prompt = session::prompt_before(session, step.time);
    return {prompt == kNone ? Focus::Kind::Session : Focus::Kind::Prompt, session.id, {}, prompt};
}

Overview::Overview(const OpenSessionsPtr& sessions, const Catalog& catalog, const TimeRange& range)
    : curve{sessions}, by_model(std::make_shared<ListedRows>()), by_agent(by_model) {
    if (sessions->loaded.empty()) {
        return;
    }
    const Setup& setup = *sessions->setup;
    queries::Figures figures = queries::figures_of(*sessions->snapshot, sessions->loaded, range.scope());
    const std::vector<Summary>& shown = figures.summaries;
    curve.axis = axis_of_steps(figures.steps);
    curve.steps = std::move(figures.steps);
    by_model = spend_rows(figures.by_model, setup.billing());
    by_agent = spend_rows(figures.by_agent, setup.billing());
    tiles = {capture_tile(figures.tally), cost_tile(shown, figures.by_model, setup), health_tile(shown, figures.tally)};
    if (!setup.gate) {
        tiles.push_back({"Limits", {"Unknown", Tone::Warning}, "the config is wrong"});
        verdicts.note(line_of(setup.gate.error().message), Tone::Danger);
    } else if (catalog.snapshot) {
        const Tone passed = worst_of(shown) >= rules::Severity::High ? Tone::Normal : Tone::Good;
        queries::GateResult result = queries::check_gate(*catalog.snapshot, *setup.gate, {.sessions = sessions->ids});
        tiles.push_back(limits_tile(result, passed));
        verdicts = verdicts_of(std::move(result), passed);
    }
}

}  // namespace aftertrace::viewer
