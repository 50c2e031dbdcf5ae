#include "report/text/gate_text.h"

#include "base/text.h"
#include "base/unicode.h"
#include "report/text/units.h"
#include "report/text/wrap.h"

namespace aftertrace::report {
namespace {

using analysis::GateCheck;
using analysis::GateKey;
using queries::Verdict;

constexpr std::size_t kGateTitleColumns = 70;
constexpr std::size_t kGateMargin = 10;

std::string cost_check_text(const GateCheck& check, const analysis::Cost& cost, analysis::Billing billing) {
    // More digits than usual where the usual ones would show a value as equal to the limit that it passed.
    const bool looks_equal = check.breached && dollars(check.value) == dollars(check.limit);
    std::string text = "cost " + (looks_equal ? fmt::format("${:.6f}", check.value) : cost_text(cost, billing));
    if (!cost.unpriced_models.empty()) {
        text += fmt::format(" (no price for {})", join(cost.unpriced_models, ", "));
    }
    if (check.applies) {
        return fmt::format("{}, ceiling {}", text, dollars(check.limit));
    }
    return fmt::format("{}, with no ceiling {}", text, cost.known ? "on a subscription" : "for lack of usage");
}

std::string session_verdict_text(const queries::SessionVerdict& judged, analysis::Billing billing,
                                 const Terminal& terminal) {
    const analysis::Summary& summary = judged.summary;
    const std::string heading = fmt::format("{}  {}", short_id(summary.id), one_line(summary.title, kGateTitleColumns));
    std::string text = terminal.paint(heading, Tone::Strong) + "\n";
    const auto row = [&](std::string_view label, Tone tone, std::string_view said) {
        text += terminal.paint(fmt::format("  {:8}", label), tone);
        text += hanging(terminal_safe(said), kGateMargin, terminal.columns);
    };
    for (const GateCheck& check : judged.checks) {
        const std::string said = gate_text(check, summary, billing);
        if (check.breached) {
            row("BREACH", Tone::Bad, said);
            row("", Tone::Plain, remedy_text(check, summary));
        } else if (check.applies && judged.verdict != Verdict::Unjudged) {
            row("ok", Tone::Good, said);
        } else {
            row("-", Tone::Dim, said);
        }
    }
    if (judged.verdict == Verdict::Unjudged) {
        row("UNSURE", Tone::Bad, judged.reason);
    }
    if (summary.gaps > 0) {
        row("note", Tone::Warning, "the record has " + counted(summary.gaps, "gap"));
    }
    return text;
}

}  // namespace

std::string gate_text(const GateCheck& check, const analysis::Summary& summary, analysis::Billing billing) {
    switch (check.key) {
        case GateKey::CostCeiling:
            return cost_check_text(check, summary.cost, billing);
        case GateKey::MaxToolFailRate:
            return fmt::format("fail rate {}, limit {:g}%", fail_rate_arithmetic(summary.tally), check.limit);
        case GateKey::HealthFloor:
            return fmt::format("health {}, floor {:g}", health_arithmetic(summary.tally), check.limit);
        case GateKey::MaxSeverity:
            break;
    }
    const std::string worst = summary.worst.rule.empty() ? "none" : worst_finding_text(summary);
    return fmt::format("worst open finding {}, limit {}", worst, name_of(static_cast<rules::Severity>(check.limit)));
}

std::string remedy_text(const GateCheck& check, const analysis::Summary& summary) {
    const std::string_view key = name_of(check.key);
    std::string limit = fmt::format("To change the limit, give --{}, or set {} under [gate] in config.toml.",
                                    replace_all(key, "_", "-"), key);
    if (check.key != GateKey::MaxSeverity) {
        return limit;
    }
    return fmt::format(
        "Read `aftertrace risks {0}`, then close its findings with `aftertrace resolve {0} --as reviewed`. {1}",
        short_id(summary.id), limit);
}

std::string verdict_text(const queries::GateResult& result) {
    const std::string sessions = counted(result.sessions.size(), "session");
    if (result.verdict == Verdict::Unjudged) {
        return fmt::format("{} of {} could not be judged", result.count(Verdict::Unjudged), sessions);
    }
    if (result.session_missing) {
        return "no session to check, and require_session is on";
    }
    if (result.verdict == Verdict::Breached) {
        return fmt::format("{} of {} breached the gate", result.count(Verdict::Breached), sessions);
    }
    return result.sessions.empty() ? "no session to check" : sessions + " within the gate";
}

std::string gate_sessions_text(const queries::GateResult& result, const Terminal& terminal) {
    std::string text;
    for (const queries::SessionVerdict& judged : result.sessions) {
        text += session_verdict_text(judged, result.gate.billing, terminal) + "\n";
    }
    return text;
}

}  // namespace aftertrace::report
