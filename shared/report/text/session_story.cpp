#include <algorithm>
#include <map>
#include <utility>

#include "base/fit.h"
#include "base/text.h"
#include "base/unicode.h"
#include "queries/call_detail.h"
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
constexpr std::size_t kBlockMargin = 10;
constexpr std::size_t kNarrowestSummary = 12;
constexpr std::size_t kErrorColumns = 240;

std::string figures(const analysis::Summary& summary, std::span<const analysis::Summary> inside,
                    const TextStyle& style) {
    const analysis::Tally& tally = summary.tally;
    Table table({{}, {.overflow = Table::Overflow::Wrap}});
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

std::string_view initiator_note(const session::Call& call) {
    if (call.initiator == session::Initiator::Agent) {
        return "";
    }
    return call.initiator == session::Initiator::User ? " (by the user)" : " (by a skill)";
}

Table::Cell outcome_label(const session::Call& call) {
    if (call.held && call.extras->released == 0 && call.outcome == Outcome::Unknown) {
        return {"HELD", Tone::Warning};
    }
    if (call.outcome == Outcome::Unknown && call.ran == session::Ran::Yes) {
        return {"ran", Tone::Dim};
    }
    if (call.outcome == Outcome::Cancelled && call.ran == session::Ran::Yes) {
        return {"stopped", Tone::Warning};
    }
    if (call.outcome == Outcome::Failed || call.outcome == Outcome::Denied) {
        return {call.outcome == Outcome::Failed ? "FAILED" : "DENIED", tone_of(call.outcome)};
    }
    return {std::string(name_of(call.outcome)), tone_of(call.outcome)};
}

class StoryWriter {
public:
    StoryWriter(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, const TextStyle& style)
        : analyzed_(analyzed), session_(analyzed.session), bodies_(bodies), terminal_(style.terminal), style_(style) {
        for (const analysis::SessionFinding& found : analyzed.findings) {
            findings_.emplace(found.call, &found);
        }
    }

    std::string write(const queries::Story& story) && {
        for (const Step& step : steps_of(session_, story)) {
            switch (step.kind) {
                case Step::Kind::Prompt:
                    prompt(step, session_.prompts[step.index]);
                    break;
                case Step::Kind::Message:
                    reply(step, session_.messages[step.index]);
                    break;
                case Step::Kind::Thought:
                    break;
                case Step::Kind::Call:
                    call(step, session_.calls[step.index]);
                    break;
                case Step::Kind::Mark:
                    mark(step, session_.marks[step.index]);
                    break;
            }
        }
        if (!story.filtered) {
            processes();
            findings({}, kNone);
        } else if (story.calls.empty()) {
            text_ += "\nNo call failed.\n";
        }
        return std::move(text_);
    }

private:
    /// What is left of a line at that depth.
    std::size_t room_at(std::uint32_t depth) const {
        const std::size_t margin = kMargin + 2 * std::size_t{depth};
        return terminal_.columns == 0 ? kWidestLine : std::max(terminal_.columns, margin + 24) - margin;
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

    /// For --full: text as it is, under its line.
    void block(const std::string& safe_text) {
        if (!safe_text.empty()) {
            text_ += indented_block(safe_text, kBlockMargin) + "\n";
        }
    }

    void prompt(const Step& step, const session::Message& words) {
        text_ += text_.empty() ? "" : "\n";
        line(step, {words.inherited ? "inherited" : "prompt", Tone::Strong},
             {"> " + words.summary, words.inherited ? Tone::Dim : Tone::Strong});
        block(style_.full ? terminal_safe(bodies_.text(words)) : "");
    }

    void reply(const Step& step, const session::Message& words) {
        if (style_.full) {
            line(step, {"reply", Tone::Dim}, {""});
            block(terminal_safe(bodies_.text(words)));
        } else {
            line(step, {""}, {fmt::format("\"{}\"", words.summary), Tone::Dim});
        }
    }

    void call(const Step& step, const session::Call& made) {
        const std::string id = style_.with_ids ? fmt::format("{} ", short_call_id(made.id)) : "";
        const std::string start =
            fmt::format("{}{}{}{}: ", id, made.inherited ? "(inherited) " : "", made.tool, initiator_note(made));
        const std::size_t room = std::max(room_at(step.depth), display_width(start) + kNarrowestSummary);
        line(
            step, outcome_label(made),
            {start + fit_command(made.summary, room - display_width(start)), made.inherited ? Tone::Dim : Tone::Plain});
        const Step remark{.depth = step.depth + 1};
        if (const std::string verdict = queries::failed_tests_line(analyzed_, bodies_, step.index); !verdict.empty()) {
            wrapped_remark(remark, "tests failed: " + verdict, Tone::Bad);
        } else if (!style_.full && (made.outcome == Outcome::Failed || made.outcome == Outcome::Denied)) {
            const std::size_t columns = std::min(room_at(remark.depth), kErrorColumns);
            wrapped_remark(remark, fit_both_ends(bodies_.detail(made).output_text(), columns), tone_of(made.outcome));
        }
        findings(remark, step.index);
        if (style_.full) {
            const queries::CallDetail detail = queries::call_content(analyzed_, bodies_, step.index);
            block(detail.diffs_replace_input() ? "" : detail.input_text);
            block(diff_text(detail.diffs, terminal_));
            block(detail.output_text);
        }
    }

    void wrapped_remark(const Step& remark, const std::string& text, Tone tone) {
        for (const std::string& part : wrapped_to_fit(text, room_at(remark.depth))) {
            if (!part.empty()) {
                line(remark, {""}, {part, tone});
            }
        }
    }

    void findings(const Step& remark, Index call) {
        const auto [first, last] = findings_.equal_range(call);
        for (auto found = first; found != last; ++found) {
            const rules::Finding& finding = found->second->finding;
            const bool open = found->second->status == analysis::FindingStatus::Open;
            const std::string text =
                fmt::format("! {}{}: {}", name_of(finding.severity), open ? "" : ", reviewed", finding_text(finding));
            wrapped_remark(remark, text, open ? tone_of(finding.severity) : Tone::Dim);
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
                 {status, process.exit_status == 0 ? Tone::Dim : Tone::Bad},
                 {fit_command(process.command, room_at(std::min(depth, kDeepest)))});
        }
    }

    const analysis::AnalyzedSession& analyzed_;
    const session::Session& session_;
    const library::Bodies& bodies_;
    const Terminal& terminal_;
    const TextStyle& style_;
    std::multimap<Index, const analysis::SessionFinding*> findings_;
    std::string day_;
    std::string text_;
};

}  // namespace

Tone tone_of(Outcome outcome) {
    constexpr std::array kByOutcome{Tone::Dim, Tone::Good, Tone::Bad, Tone::Warning, Tone::Dim};
    static_assert(kByOutcome.size() == kEnumNames<Outcome>.size());
    return kByOutcome[static_cast<std::size_t>(outcome)];
}

std::string session_story(const analysis::AnalyzedSession& analyzed, const queries::Story& story,
                          const library::Bodies& bodies, const TextStyle& style) {
    return figures(story.summary, story.inside, style) + StoryWriter(analyzed, bodies, style).write(story);
}

}  // namespace aftertrace::report
