#include "report/text/call_facts.h"

#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/call_text.h"
#include "report/text/finding_text.h"
#include "report/text/session_text.h"
#include "report/text/units.h"
#include "report/text/wrap.h"

namespace aftertrace::report {
namespace {

std::string_view capture_of_call(const session::Call& call) {
    if (call.inherited) {
        return "inherited from the session that this one forked from";
    }
    return call.live ? "live" : "afterwards, from a transcript";
}

std::string facts_table(const queries::CallDetail& detail, const Terminal& terminal) {
    Table table({{}, {.overflow = Table::Overflow::Wrap}});
    const auto row = [&table](std::string label, std::string text, Tone tone) {
        table.add({{std::move(label), Tone::Dim}, {std::move(text), tone}});
    };
    row("Call", fmt::format("{} {}", detail.call.tool, detail.call.id), Tone::Strong);
    row("Session", detail.session, Tone::Plain);
    row("Outcome", std::string(name_of(detail.call.outcome)), tone_of(detail.call.outcome));
    for (const CallFact& fact : call_facts(detail)) {
        row(fact.label, fact.text, fact.tone);
    }
    for (const analysis::FindingRow& found : detail.findings) {
        row("Finding",
            fmt::format("{}: {} ({}, {})", name_of(found.finding.severity), finding_text(found.finding), found.id,
                        name_of(found.status)),
            found.is_open() ? tone_of(found.finding.severity) : Tone::Dim);
    }
    return table.render(terminal);
}

std::string touches_text(const queries::CallDetail& detail) {
    std::vector<std::string> lines;
    for (const analysis::FileTouch& touch : detail.touches) {
        const std::string marks = touch_marks(touch);
        lines.push_back(one_line(fmt::format("{} {} ({}{}{})", name_of(touch.effect.action), touch_path(touch),
                                             name_of(touch.effect.evidence), marks.empty() ? "" : "; ", marks),
                                 kWidestLine));
    }
    return join(lines, "\n");
}

}  // namespace

std::vector<CallFact> call_facts(const queries::CallDetail& detail) {
    using Kind = CallFact::Kind;
    const session::Call& call = detail.call;
    std::vector<CallFact> facts;
    const auto add = [&facts](Kind kind, const char* label, std::string_view text, Tone tone = Tone::Plain) {
        if (!text.empty()) {
            facts.push_back({kind, label, std::string(text), tone});
        }
    };
    add(Kind::Subagent, "Subagent", trim(detail.agent.type + " " + detail.agent.id));
    add(Kind::Began, "Began", date_and_time(call.started));
    add(Kind::Took, "Took", call.ended == 0 ? "" : duration(call.ended - call.started));
    add(Kind::Folder, "Folder", detail.body.request.cwd);
    const call::Response& response = detail.body.response;
    add(Kind::AllowedBy, "Allowed by", response.allowing_rule.empty() ? response.allowed_by : response.allowing_rule);
    add(Kind::Mode, "Mode", detail.body.request.permission_mode);
    if (const std::optional<bool> sandboxed = response.sandboxed) {
        add(Kind::Sandbox, "Sandboxed", *sandboxed ? "yes" : "no", *sandboxed ? Tone::Plain : Tone::Warning);
    }
    for (const session::Mark& mark : detail.marks) {
        const bool by_guard = mark.kind == session::MarkKind::Hold || mark.kind == session::MarkKind::Decision;
        add(Kind::Guard, by_guard ? "Guard" : "Note", mark.text, Tone::Warning);
    }
    add(Kind::Captured, "Captured", capture_of_call(call));
    return facts;
}

std::string call_in_full(const queries::CallDetail& detail, const Terminal& terminal) {
    std::string text = facts_table(detail, terminal);
    const auto section = [&](std::string_view title, const std::string& safe_text) {
        if (!safe_text.empty()) {
            text += "\n" + terminal.paint(title, Tone::Strong) + "\n" + indented_block(safe_text, 4);
        }
    };
    section("Prompt", terminal_safe(detail.prompt.text));
    section("The agent said", terminal_safe(detail.reason.text));
    section("Input", detail.input_text);
    section("Files", touches_text(detail));
    section("Changes", diff_text(detail.diffs, terminal));
    section("Output", detail.output_text);
    return text;
}

}  // namespace aftertrace::report
