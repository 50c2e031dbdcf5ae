#include "analysis/touches.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/call_text.h"
#include "report/text/session_text.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

using session::Index;
using session::kNone;

constexpr std::size_t kWidestTouch = 4096;

std::string section_body(std::string_view text) {
    return "    " + replace_all(text, "\n", "\n    ") + "\n";
}

std::string call_facts(const analysis::AnalyzedSession& analyzed, Index index, const library::CallDetail& detail,
                       const Terminal& terminal) {
    const session::Call& call = analyzed.session.calls[index];
    Table table({{}, {}});
    const auto row = [&table](std::string label, std::string text, Tone tone = Tone::Plain) {
        if (!text.empty()) {
            table.add({{std::move(label), Tone::Dim}, {std::move(text), tone}});
        }
    };
    row("Call", fmt::format("{} {}", call.tool, call.id), Tone::Strong);
    row("Session", analyzed.session.id);
    row("Subagent", call.agent == kNone ? ""
                                        : fmt::format("{} {}", analyzed.session.agents[call.agent].type,
                                                      analyzed.session.agents[call.agent].id));
    row("Began",
        date_and_time(call.started) + (call.ended == 0 ? "" : ", took " + duration(call.ended - call.started)));
    row("Outcome", std::string(name_of(call.outcome)), tone_of(call.outcome));
    row("Folder", detail.request.cwd);
    row("Allowed by", detail.response.allowed_by);
    row("Sandboxed", !detail.response.sandboxed ? "" : *detail.response.sandboxed ? "yes" : "no");
    row("Captured", call.inherited ? "inherited from the session that this one forked from"
                    : call.live    ? "live"
                                   : "afterwards, from a transcript");
    for (const analysis::SessionFinding& risk : analyzed.findings) {
        if (risk.call == index) {
            row("Finding", fmt::format("{}: {}", name_of(risk.finding.severity), finding_text(risk.finding)),
                tone_of(risk.finding.severity));
        }
    }
    return table.render(terminal);
}

std::string touches_text(const analysis::AnalyzedSession& analyzed, Index call) {
    std::vector<std::string> lines;
    for (const analysis::FileTouch& touch : analysis::touches_of(analyzed).touches) {
        if (touch.touch.call == call) {
            const effects::FileEffect& effect = touch.touch.effect;
            const std::string marks = touch_marks(touch);
            lines.push_back(one_line(fmt::format("{} {} ({}{}{})", name_of(effect.action), touch_path(touch),
                                                 name_of(effect.evidence), marks.empty() ? "" : "; ", marks),
                                     kWidestTouch));
        }
    }
    return join(lines, "\n");
}

/// The last thing that the call's agent said since the prompt.
const session::Message* words_before(const session::Session& session, const session::Call& call, Millis since) {
    const session::Message* last = nullptr;
    for (const session::Message& words : session.messages) {
        if (words.agent == call.agent && words.time <= call.started &&
            words.time >= (last == nullptr ? since : last->time)) {
            last = &words;
        }
    }
    return last;
}

}  // namespace

std::string call_in_full(const analysis::AnalyzedSession& analyzed, Index call, const library::Bodies& bodies,
                         const Terminal& terminal) {
    const session::Session& session = analyzed.session;
    const session::Call& made = session.calls[call];
    const library::CallDetail detail = bodies.detail(made);
    std::string text = call_facts(analyzed, call, detail, terminal);
    const auto section = [&](std::string_view title, const std::string& safe_text) {
        if (!safe_text.empty()) {
            text += "\n" + terminal.paint(title, Tone::Strong) + "\n" + section_body(safe_text);
        }
    };
    const Index prompt = prompt_before(session, made.started);
    section("Prompt", prompt == kNone ? "" : terminal_safe(bodies.text(session.prompts[prompt])));
    const session::Message* said = words_before(session, made, prompt == kNone ? 0 : session.prompts[prompt].time);
    section("The agent said", said == nullptr ? "" : terminal_safe(bodies.text(*said)));
    section("Input", detail.input_text());
    section("Files", touches_text(analyzed, call));
    section("Changes", diff_text(detail.diffs(), terminal));
    section("Output", detail.output_text());
    return text;
}

}  // namespace aftertrace::report
