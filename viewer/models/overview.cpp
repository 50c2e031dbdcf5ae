#include "models/overview.h"

#include "analysis/cost_breakdown.h"
#include "analysis/period.h"
#include "base/text.h"
#include "models/answer_rows.h"
#include "models/session_rows.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using analysis::Summary;

constexpr std::size_t kMaxVerdicts = 12;

std::vector<analysis::GateCheck> checks_of(const Summary& summary, const Setup& setup) {
    return setup.gate ? analysis::check_gate(summary, *setup.gate) : std::vector<analysis::GateCheck>();
}

bool breaches(const Summary& summary, const Setup& setup) {
    const auto checks = checks_of(summary, setup);
    return std::any_of(checks.begin(), checks.end(), [](const analysis::GateCheck& check) { return check.breached; });
}

bool has_ungated_findings(const Summary& summary, const Setup& setup) {
    return summary.findings > 0 && setup.gate && !setup.gate->max_severity;
}

Tile cost_tile(const std::vector<Summary>& summaries, const analysis::CostBreakdown& spend, const Setup& setup) {
    const analysis::Cost cost{
        .known = std::any_of(summaries.begin(), summaries.end(), [](const Summary& each) { return each.cost.known; }),
        .usd = spend.usd,
        .unpriced_models = spend.unpriced_models};
    const QString note = !cost.known                    ? "no usage recorded"
                         : cost.unpriced_models.empty() ? compact_number(spend.tokens.total()) + " tokens"
                                                        : "unpriced: " + line_of(join(cost.unpriced_models, ", "));
    return {"Cost", {text_of(report::cost_text(cost, setup.billing()))}, note};
}

Tile health_tile(const std::vector<Summary>& summaries, const analysis::Tally& all) {
    int lowest = 100;
    for (const Summary& summary : summaries) {
        lowest = std::min(lowest, summary.tally.health());
    }
    const std::string denied = all.denied == 0 ? "" : ", " + report::grouped(all.denied) + " denied";
    return {summaries.size() > 1 ? "Lowest health" : "Health",
            {QString::number(lowest), tone_of_health(lowest)},
            text_of(report::grouped(all.failed) + " failed" + denied)};
}

Tile gate_tile(const std::vector<Summary>& summaries, const Setup& setup) {
    if (!setup.gate) {
        return {"Gate", {"Unknown", Tone::Warning}, "its config is wrong"};
    }
    const auto breached = static_cast<std::uint64_t>(
        std::count_if(summaries.begin(), summaries.end(), [&](const Summary& each) { return breaches(each, setup); }));
    if (breached == 0) {
        const bool ungated = std::any_of(summaries.begin(), summaries.end(),
                                         [&](const Summary& each) { return has_ungated_findings(each, setup); });
        return ungated ? Tile{"Gate", {"Passed"}, "findings not gated"}
                       : Tile{"Gate", {"Passed", Tone::Good}, "within every limit"};
    }
    const QString note = summaries.size() > 1 ? text_of("in " + report::counted(breached, "session")) : "past a limit";
    return {"Gate", {"Breached", Tone::Danger}, note};
}

Tile capture_tile(const analysis::Tally& all) {
    const bool whole = all.calls > 0 && all.live == all.calls;
    return {"Calls",
            {text_of(report::grouped(all.calls))},
            whole ? "all captured live" : text_of(report::grouped(all.live)) + " captured live"};
}

RowsPtr spend_rows(const analysis::CostBreakdown& spend, analysis::Billing billing) {
    auto rows = std::make_shared<ListedRows>();
    for (const analysis::CostBreakdown::Row& row : spend.rows) {
        const session::Tokens& tokens = row.tokens;
        const auto count = [](std::int64_t number) { return muted(compact_number(number)); };
        rows->add({.cells = {{.text = line_of(row.key), .share = spend.usd > 0 ? row.usd / spend.usd : 0},
                             count(tokens.input),
                             count(tokens.output),
                             count(tokens.cache_write_5m + tokens.cache_write_1h),
                             count(tokens.cache_read),
                             {text_of(report::dollars(row.usd, billing))}},
                   .tooltip = line_of(row.key) +
                              text_of(fmt::format("\n{} in, {} out\ncache: {} written for 5 min, {} for 1 h, {} read",
                                                  tokens.input, tokens.output, tokens.cache_write_5m,
                                                  tokens.cache_write_1h, tokens.cache_read))});
    }
    return rows;
}

CostCurve curve_of(const OpenedPtr& opened, const TimeRange& range) {
    CostCurve curve{opened};
    for (std::uint32_t analyzed = 0; analyzed < opened->loaded.size(); ++analyzed) {
        for (const auto& step : analysis::cost_steps(opened->loaded[analyzed]->session, opened->setup->prices)) {
            if (range.includes(step.time)) {
                curve.steps.push_back({step.time, step.usd, 0, analyzed, step.agent});
            }
        }
    }
    if (opened->loaded.size() > 1) {
        std::stable_sort(curve.steps.begin(), curve.steps.end(),
                         [](const auto& a, const auto& b) { return a.time < b.time; });
    }
    TimeAxis::Builder axis;
    double total = 0;
    for (CostCurve::Step& step : curve.steps) {
        total += step.usd;
        step.total = total;
        axis.add(step.time, step.time);
    }
    curve.axis = axis.build();
    return curve;
}

Span verdict_of(const analysis::GateCheck& check) {
    if (check.breached) {
        return {"Breached", Tone::Danger};
    }
    return check.applies ? Span{"Passed", Tone::Good} : Span{"Not gated", Tone::Muted};
}

void add_verdict(Page& page, const Summary& summary, const Setup& setup) {
    page.field("Health", {text_of(report::health_arithmetic(summary.tally))});
    for (const analysis::GateCheck& check : checks_of(summary, setup)) {
        page.add(Block::Style::Field,
                 {verdict_of(check), {text_of(report::gate_text(check, summary, setup.billing()))}});
    }
    if (has_ungated_findings(summary, setup)) {
        page.field("Not gated",
                   {"worst finding " + line_of(report::worst_finding_text(summary)) + ", with no max_severity set"});
    }
    page.field("Capture", {text_of(report::capture_text(summary.tally))});
    if (summary.gaps > 0) {
        page.field("Gaps",
                   {text_of(report::counted(summary.gaps, "place")) + " where the record is not whole", Tone::Warning});
    }
}

Page verdicts_of(std::vector<Summary> summaries, const Setup& setup) {
    Page page;
    if (!setup.gate) {
        page.note(line_of(setup.gate.error().message), Tone::Danger);
    }
    std::stable_partition(summaries.begin(), summaries.end(),
                          [&](const Summary& each) { return breaches(each, setup); });
    for (std::size_t at = 0; at < std::min(summaries.size(), kMaxVerdicts); ++at) {
        if (summaries.size() > 1) {
            page.add(Block::Style::Entry,
                     {page.link(title_of(summaries[at]), {Focus::Kind::Session, summaries[at].id})});
        }
        add_verdict(page, summaries[at], setup);
    }
    page.note_rest(summaries.size(), kMaxVerdicts, "session");
    return page;
}

}  // namespace

Focus CostCurve::cause_of(const Step& step) const {
    const session::Session& session = opened->loaded[step.analyzed]->session;
    const Index call = analysis::call_nearest(session, step.time, step.agent);
    const Index prompt = session::prompt_before(session, step.time);
    if (call != kNone && session::prompt_before(session, session.calls[call].started) == prompt) {
        return Focus::call(session.id, session.calls[call].id);
    }
    return {prompt == kNone ? Focus::Kind::Session : Focus::Kind::Prompt, session.id, {}, prompt};
}

Columns Overview::spend_columns(const char* by) {
    return {{by, nullptr},
            {"In", "00.0M", true},
            {"Out", "00.0M", true},
            {"Cache write", "00.0M", true},
            {"Cache read", "00.0M", true},
            {"Cost", "$00000.00", true}};
}

Overview::Overview(const OpenedPtr& opened, const TimeRange& range)
    : findings(finding_rows(opened, range)),
      curve(curve_of(opened, range)),
      by_model(std::make_shared<ListedRows>()),
      by_agent(by_model) {
    if (opened->loaded.empty()) {
        return;
    }
    const Setup& setup = *opened->setup;
    std::vector<Summary> whole;
    std::vector<Summary> shown;
    analysis::Tally all;
    for (const analysis::AnalyzedPtr& analyzed : opened->loaded) {
        Summary& summary = shown.emplace_back(whole.emplace_back(analysis::summary_of(*analyzed, setup.prices)));
        if (range.is_set()) {
            auto period =
                analysis::period_of(analyzed->session, summary.cost, setup.prices, {range.since, range.until});
            summary.tally = period.tally;
            summary.cost = std::move(period.cost);
        }
        all += summary.tally;
    }
    const analysis::CostBreakdown models = analysis::cost_by(shown, analysis::CostGroup::Model);
    by_model = spend_rows(models, setup.billing());
    by_agent = spend_rows(analysis::cost_by(shown, analysis::CostGroup::Agent), setup.billing());
    tiles = {capture_tile(all), cost_tile(shown, models, setup), health_tile(shown, all), gate_tile(whole, setup)};
    verdicts = verdicts_of(std::move(whole), setup);
}

}  // namespace aftertrace::viewer
