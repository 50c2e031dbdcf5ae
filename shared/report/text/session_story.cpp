#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/call_text.h"
#include "report/text/session_text.h"
#include "report/text/units.h"
#include "report/text/wrap.h"
#include "session/story.h"

namespace aftertrace::report {
namespace {

using session::Index;
using session::kNone;
using session::MarkKind;
using session::Outcome;
using session::Step;

/// The time and outcome columns, which the lines under a call leave blank.
constexpr std::size_t kMargin = 21;

std::string figures(const analysis::Summary& summary, std::span<const analysis::Summary> inside,
                    const TextStyle& style) {
    const analysis::Tally& tally = summary.tally;
    Table table({{}, {}});
    const auto row = [&table](std::string label, std::string text, Tone tone = Tone::Plain) {
        table.add({{std::move(label), Tone::Dim}, {std::move(text), tone}});
    };
    row("Session", summary.id, Tone::Strong);
    row("Folder", summary.cwd);
    row("Began", fmt::format("{}, active for {}", date_and_time(summary.started),
                             duration(std::max<Millis>(summary.last_activity - summary.started, 0))));
    if (!summary.forked_from.empty()) {
        row("Fork of",
            fmt::format("{}, with {} inherited", summary.forked_from, counted(summary.inherited_calls, "call")));
    }
    if (!summary.within_run.empty()) {
        row("In run", summary.within_run);
    }
    for (const analysis::Summary& observed : inside) {
        row("Agent", fmt::format("session {}: {}", short_id(observed.id), observed.title));
    }
    if (!summary.is_run) {
        row("Calls", fmt::format("{} ok, {} failed, {} denied, {} cancelled; {}", tally.ok, tally.failed, tally.denied,
                                 tally.cancelled, capture_text(tally)));
        row("Health", health_arithmetic(tally));
        const auto& unpriced = summary.cost.unpriced_models;
        row("Cost", cost_text(summary.cost, style.billing) +
                        (unpriced.empty() ? "" : "; no price for " + join(unpriced, ", ")));
    }
    if (summary.gaps > 0) {
        row("Record", fmt::format("not whole: {}, marked below", counted(summary.gaps, "gap")), Tone::Warning);
    }
    return table.render(style.terminal);
}

Table::Cell outcome_label(const session::Call& call) {
    if (call.held && call.outcome == Outcome::Unknown) {
        return {"HELD", Tone::Warning};
    }
    const std::string_view label = call.outcome == Outcome::Failed   ? "FAILED"
                                   : call.outcome == Outcome::Denied ? "DENIED"
                                                                     : name_of(call.outcome);
    return {std::string(label), tone_of(call.outcome)};
}

class StoryWriter {
public:
    StoryWriter(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, const Terminal& terminal,
                bool with_ids)
        : session_(analyzed.session), bodies_(bodies), terminal_(terminal), with_ids_(with_ids) {
        for (const analysis::SessionFinding& risk : analyzed.findings) {
            findings_.emplace(risk.call, &risk.finding);
        }
    }

    std::string write() && {
        for (const Step& step : story_of(session_)) {
            switch (step.kind) {
                case Step::Kind::Prompt:
                    prompt(step, session_.prompts[step.index]);
                    break;
                case Step::Kind::Message:
                    line(step, {""}, {fmt::format("\"{}\"", session_.messages[step.index].summary), Tone::Dim});
                    break;
                case Step::Kind::Call:
                    call(step, session_.calls[step.index]);
                    break;
                case Step::Kind::Mark:
                    mark(step, session_.marks[step.index]);
                    break;
            }
        }
        processes();
        findings({}, kNone);
        return std::move(text_);
    }

private:
    /// What is left of a line at that depth.
    std::size_t room_at(std::uint32_t depth) const {
        const std::size_t margin = kMargin + 2 * std::size_t{depth};
        return terminal_.columns == 0 ? 4096 : std::max(terminal_.columns, margin + 24) - margin;
    }

    /// A step with no time is a remark on the line above.
    void line(const Step& step, const Table::Cell& label, const Table::Cell& what) {
        if (const std::string day = step.time == 0 ? day_ : format_local(step.time, "%Y-%m-%d");
            std::exchange(day_, day) != day) {
            text_ += "\n" + terminal_.paint(day, Tone::Dim) + "\n";
        }
        const std::size_t indent = 2 * std::size_t{step.depth};
        text_ += terminal_.paint(fmt::format("{:10}", step.time == 0 ? "" : time_of_day(step.time)), Tone::Dim);
        text_ += terminal_.paint(fmt::format("{:11}", label.text), label.tone);
        text_.append(indent, ' ')
            .append(terminal_.paint(one_line(what.text, room_at(step.depth)), what.tone))
            .append("\n");
    }

    void prompt(const Step& step, const session::Message& words) {
        text_ += text_.empty() ? "" : "\n";
        line(step, {words.inherited ? "inherited" : "prompt", Tone::Strong},
             {"> " + words.summary, words.inherited ? Tone::Dim : Tone::Strong});
    }

    void call(const Step& step, const session::Call& made) {
        const bool stands_out = made.outcome == Outcome::Failed || made.outcome == Outcome::Denied;
        const std::string what = fmt::format("{}{}{}: {}", with_ids_ ? made.id + " " : "",
                                             made.inherited ? "(inherited) " : "", made.tool, made.summary);
        line(step, outcome_label(made), {what, made.inherited ? Tone::Dim : Tone::Plain});
        const Step remark{.depth = step.depth + 1};
        if (stands_out) {
            const std::string error = bodies_.detail(made).output_text();
            if (!error.empty()) {
                line(remark, {""}, {one_line(error, 240), tone_of(made.outcome)});
            }
        }
        findings(remark, step.index);
    }

    void findings(const Step& remark, Index call) {
        const auto [first, last] = findings_.equal_range(call);
        for (auto found = first; found != last; ++found) {
            const rules::Finding& finding = *found->second;
            const std::string text = fmt::format("! {}: {}", name_of(finding.severity), finding_text(finding));
            // Not cut, since the host or path comes last.
            for (const std::string& part : wrapped(text, room_at(remark.depth))) {
                line(remark, {""}, {part, tone_of(finding.severity)});
            }
        }
    }

    void mark(const Step& step, const session::Mark& noted) {
        if (noted.kind == MarkKind::Gap) {
            line(step, {"GAP", Tone::Warning}, {noted.text, Tone::Warning});
        } else if (noted.kind == MarkKind::Hold || noted.kind == MarkKind::Decision) {
            line(step, {"guard", Tone::Warning}, {noted.text});
        } else if (noted.kind != MarkKind::Stop || noted.text.ends_with(')')) {
            line(step, {""}, {noted.text, Tone::Dim});
        }
    }

    void processes() {
        constexpr std::uint32_t kDeepest = 20;
        const auto& all = session_.processes.processes;
        if (!session_.is_run || all.empty()) {
            return;
        }
        text_ += "\n" + terminal_.paint("Processes (`aftertrace files` lists what they touched)", Tone::Strong) + "\n";
        for (const auto& [index, depth] : process_tree(session_.processes)) {
            const session::Process& process = all[index];
            const std::string status = process.ended == 0 ? "running" : fmt::format("exit {}", process.exit_status);
            line({.time = process.started, .depth = std::min(depth, kDeepest)},
                 {status, process.exit_status == 0 ? Tone::Dim : Tone::Bad}, {process.command});
        }
    }

    const session::Session& session_;
    const library::Bodies& bodies_;
    const Terminal& terminal_;
    bool with_ids_;
    std::multimap<Index, const rules::Finding*> findings_;
    std::string day_;
    std::string text_;
};

}  // namespace

Tone tone_of(Outcome outcome) {
    return outcome == Outcome::Ok       ? Tone::Good
           : outcome == Outcome::Failed ? Tone::Bad
           : outcome == Outcome::Denied ? Tone::Warning
                                        : Tone::Dim;
}

std::string session_story(const analysis::AnalyzedSession& analyzed, const analysis::Summary& summary,
                          std::span<const analysis::Summary> inside, const library::Bodies& bodies,
                          const TextStyle& style, bool with_ids) {
    return figures(summary, inside, style) + StoryWriter(analyzed, bodies, style.terminal, with_ids).write();
}

}  // namespace aftertrace::report
