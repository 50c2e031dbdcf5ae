#include <algorithm>

#include "base/resources.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/markdown/markdown.h"
#include "report/report_content.h"
#include "report/text/answer_text.h"
#include "report/text/call_facts.h"
#include "report/text/call_text.h"
#include "report/text/units.h"
#include "session/story.h"

namespace aftertrace::report {
namespace {

using session::Index;
using session::kNone;

constexpr std::size_t kMaxOutputBytes = 4000;
constexpr std::uint32_t kDeepestListIndent = 20;
constexpr std::size_t kMarkdownCommandColumns = 300;

/// A colleague may be in another zone.
std::string utc(Millis moment) {
    return moment == 0 ? "at an unknown time" : replace_all(to_rfc3339(moment).substr(0, 19), "T", " ") + " UTC";
}

std::string section(std::string_view title, const std::string& body, std::string_view if_empty = "") {
    if (body.empty() && if_empty.empty()) {
        return "";
    }
    return fmt::format("## {}\n\n{}\n\n", title, body.empty() ? if_empty : trim(body));
}

std::string remark(std::string_view text) {
    return text.empty() ? "" : fmt::format(" ({})", text);
}

std::string overview(const ReportContent& content) {
    const analysis::Summary& summary = content.story.summary;
    const analysis::Tally& tally = summary.tally;
    std::string text = fmt::format("# Session {}\n\n", code_span(summary.id));
    const auto item = [&text](std::string_view name, const std::string& value) {
        text += value.empty() ? "" : fmt::format("- **{}:** {}\n", name, value);
    };
    item("Project", code_span(summary.cwd));
    item("Command", code_span(content.analyzed.session.command));
    item("Forked from", code_span(summary.forked_from));
    item("Time", fmt::format("{} to {}", utc(summary.started), utc(summary.last_activity)));
    if (!summary.is_run) {
        item("Calls", fmt::format("{}, of which {} failed and {} denied; {}", grouped(tally.calls),
                                  grouped(tally.failed), grouped(tally.denied), capture_text(tally)));
        item("Health", health_arithmetic(tally));
        item("Cost at list prices", cost_text(summary.cost, analysis::Billing::PerToken));
    }
    item("Not whole", summary.gaps == 0 ? "" : counted(summary.gaps, "gap") + " in the record, shown in the timeline");
    item("Not read to its end", code_span(summary.problem));
    return text + fmt::format("\nWritten by aftertrace {}. Secrets that it recognised are redacted.\n\n", version());
}

std::string risks(const ReportContent& content) {
    std::string text;
    for (const analysis::FindingRow& flagged : content.findings) {
        const rules::Finding& finding = flagged.finding;
        text += fmt::format("- **{}**{}, {}: {}{}\n  - {}{}\n", name_of(finding.severity),
                            remark(flagged.is_open() ? "" : "reviewed"), utc(flagged.origin.time),
                            code_span(finding_text(finding)), remark(code_span(finding.rule)),
                            code_span(origin_text(flagged.origin)), remark(outcome_remark(flagged.origin)));
    }
    return section("Risks", text, "The rules flag nothing.");
}

std::string secrets(const ReportContent& content) {
    std::string text;
    for (const analysis::SecretFlow& flow : content.secrets) {
        text += fmt::format("- {}. {}\n", code_span(secret_title(flow)), secret_advice(flow));
        for (const analysis::FlowStep& step : flow.steps) {
            text += fmt::format("  - {}: {}{}\n", utc(step.origin.time), code_span(flow_step_text(step)),
                                remark(code_span(origin_text(step.origin))));
        }
    }
    return section("Secrets", text, "None was seen.");
}

std::string files(const ReportContent& content) {
    std::string text;
    for (const analysis::FileTouch& touch : content.files.touches) {
        const effects::FileEffect& effect = touch.effect;
        const std::string marks = touch_marks(touch);
        text += fmt::format("- {}: {} {} ({}{}{})\n", utc(touch.origin.time), name_of(effect.action),
                            code_span(touch_path(touch)), name_of(effect.evidence), marks.empty() ? "" : "; ", marks);
    }
    text += text.empty() ? "No file is known to have been touched.\n" : "";
    for (const std::string& note :
         {unknown_commands_text(content.files.unknown_commands), folded_text(content.files.folded)}) {
        text += note.empty() ? "" : "\n" + note + "\n";
    }
    return section("Files", text);
}

std::string destinations(const ReportContent& content) {
    std::string text;
    for (const analysis::Destination& destination : content.destinations) {
        text += fmt::format("- {}: {}, {} failed, {} blocked{}\n", code_span(destination.address),
                            counted(destination.attempts, "attempt"), destination.failed, destination.blocked,
                            remark(code_span(join(destination.programs, ", "))));
    }
    return section("Network destinations", text, content.story.summary.is_run ? "None was seen." : "");
}

std::string processes(const session::ProcessLog& log) {
    std::string text;
    for (const auto& [index, depth] : process_tree(log)) {
        const session::Process& process = log.processes[index];
        text += fmt::format("{}{} {}{}\n", std::string(std::size_t{2} * std::min(depth, kDeepestListIndent), ' '),
                            process.pid, one_line(process.command, kMarkdownCommandColumns),
                            remark(process.ended == 0 ? "" : fmt::format("exit {}", process.exit_status)));
    }
    return section("Processes", text.empty() ? "" : code_block(text));
}

std::string shortened(const std::string& text) {
    if (text.size() <= kMaxOutputBytes) {
        return text;
    }
    const std::string_view head = utf8_head(text, kMaxOutputBytes / 2);
    const std::string_view tail = utf8_tail(text, kMaxOutputBytes / 2);
    return fmt::format("{}\n[{} left out here; the JSON report has them]\n{}", head,
                       counted(text.size() - head.size() - tail.size(), "byte"), tail);
}

std::string byline(const session::Session& session, Millis time, Index agent, bool inherited) {
    std::string text = utc(time);
    if (agent != kNone) {
        const session::Agent& subagent = session.agents[agent];
        text += ", subagent " + code_span(subagent.type.empty() ? subagent.id : subagent.type);
    }
    return text + (inherited ? ", inherited" : "");
}

std::string call_entry(const ReportContent& content, Index index) {
    using Kind = CallFact::Kind;
    const queries::CallDetail detail = queries::call_content(content.analyzed, content.bodies, index);
    const session::Call& call = detail.call;
    std::string text =
        fmt::format("#### {} {}, {}\n\nCall {}.", code_span(call.tool), name_of(call.outcome),
                    byline(content.analyzed.session, call.started, call.agent, call.inherited), code_span(call.id));
    for (const CallFact& fact : call_facts(detail)) {
        if (fact.kind == Kind::AllowedBy || fact.kind == Kind::Sandbox) {
            text += fmt::format(" {}: {}.", fact.label, code_span(fact.text));
        }
    }
    text += "\n\n";
    if (!detail.diffs_replace_input()) {
        text += code_block(detail.input_text);
    }
    if (!detail.diffs.empty()) {
        text += code_block(diff_text(detail.diffs), "diff");
    }
    return detail.output_text.empty() ? text : text + "Output:\n\n" + code_block(shortened(detail.output_text));
}

std::string step_entry(const ReportContent& content, const session::Step& step) {
    using Kind = session::Step::Kind;
    const session::Session& session = content.analyzed.session;
    if (step.kind == Kind::Call) {
        return call_entry(content, step.index);
    }
    if (step.kind == Kind::Mark) {
        const session::Mark& mark = session.marks[step.index];
        return mark.kind == session::MarkKind::Stop
                   ? ""
                   : fmt::format("**{}**, {}{}\n\n", name_of(mark.kind), utc(mark.time), remark(code_span(mark.text)));
    }
    const session::Message& words = (step.kind == Kind::Prompt ? session.prompts : session.messages)[step.index];
    return fmt::format("{}, {}\n\n{}", step.kind == Kind::Prompt ? "### Prompt" : "#### Assistant",
                       byline(session, words.time, words.agent, words.inherited),
                       code_block(content.bodies.text(words)));
}

}  // namespace

std::string markdown_report(const ReportContent& content) {
    std::string timeline;
    for (const session::Step& step : session::story_of(content.analyzed.session)) {
        timeline += step_entry(content, step);
    }
    std::string report = overview(content) + markdown_review(content.review) + risks(content) + secrets(content) +
                         files(content) + destinations(content) + processes(content.analyzed.session.processes) +
                         section("Timeline", timeline);
    report.pop_back();
    return report;
}

}  // namespace aftertrace::report
