#include "pages/record_pages.h"

#include <algorithm>

#include "analysis/touches.h"
#include "base/text.h"
#include "base/unicode.h"
#include "json/parse.h"
#include "json/write.h"
#include "library/bodies.h"
#include "models/call_rows.h"
#include "models/process_rows.h"
#include "models/session_rows.h"
#include "pages/story_cards.h"
#include "queries/dialogue.h"
#include "queries/findings.h"
#include "queries/story.h"
#include "report/text/call_facts.h"
#include "report/text/call_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;
using Kind = Focus::Kind;

constexpr std::size_t kMaxListed = 60;
constexpr std::size_t kMaxDiffs = 4;
constexpr std::size_t kDiffLines = 300;
constexpr std::size_t kLinkColumns = 80;
constexpr std::size_t kMaxReasonBytes = 500;
constexpr const char* kGone = "This is no longer in the session's log.";

Span span_of(const Cell& cell) {
    return {cell.text, cell.glyph_tone == Tone::Normal ? cell.tone : cell.glyph_tone};
}

/// A touch that may not have happened must not read as one that did.
Span attempt_span(analysis::Attempt attempt) {
    if (attempt == analysis::Attempt::Done) {
        return {};
    }
    return {attempt == analysis::Attempt::Unknown ? "  no result" : "  only attempted", Tone::Warning};
}

/// What the agent said before a call, under the heading "Why". Nothing if it said nothing.
void add_reason(Page& page, const std::string& session, const queries::Quote& reason) {
    if (reason.index == kNone) {
        return;
    }
    page.add(Style::Heading, {page.link("Why", {Kind::Message, session, {}, reason.index})});
    // The last words of a long reply are those that lead to the call.
    const std::string_view tail = utf8_tail(trim(reason.text), kMaxReasonBytes);
    if (tail.size() == trim(reason.text).size()) {
        page.markdown(tail);
    } else {
        page.recorded(Style::Text, "…" + std::string(tail));
    }
}

/// Builds one page from one session.
class RecordPage {
public:
    RecordPage(const analysis::AnalyzedPtr& analyzed, const library::Bodies& bodies)
        : analyzed_(analyzed), session_(analyzed->session), bodies_(bodies) {}

    Page build(const Focus& target, Form form) {
        const Index call = target.kind == Kind::Call ? session::find_call(session_, target.key) : kNone;

        if (call != kNone && form == Form::Raw) {
            const session::Call& found = session_.calls[call];
            add_raw("Call", found.input);
            add_raw("Result", found.result);
            add_raw("Result in the transcript", found.transcript_result);
        } else if (call != kNone) {
            add_call(call);
        } else if (target.kind == Kind::Prompt && target.index < session_.prompts.size()) {
            add_message("Prompt", session_.prompts[target.index], form);
        } else if (target.kind == Kind::Message && target.index < session_.messages.size()) {
            add_message("Reply", session_.messages[target.index], form);
        } else if (target.kind == Kind::Thought && target.index < session_.thoughts.size()) {
            add_message("Thinking", session_.thoughts[target.index], form);
        } else if (target.kind == Kind::Mark && target.index < session_.marks.size()) {
            add_mark(session_.marks[target.index]);
        } else if (target.kind == Kind::Process && target.index < session_.processes.processes.size()) {
            add_process(target.index);
        } else {
            page_.note(kGone);
        }
        return std::move(page_);
    }

private:
    void add_raw(const QString& heading, const session::RecordRef& record) {
        if (!record.exists()) {
            return;
        }
        page_.heading(heading);
        const Result<std::string> line = bodies_.line(record);
        if (!line) {
            page_.note(line_of(line.error().message), Tone::Danger);
            return;
        }
        page_.add(Style::Text, {page_.copy_link("Copy the line", *line)});
        const Result<json::Value> value = json::parse(*line);
        page_.recorded(Style::Code, value ? json::write_pretty(*value) : *line);
    }

    void add_section(const QString& heading, std::string_view text) {
        if (!text.empty()) {
            page_.heading(heading);
            page_.recorded(Style::Code, text);
        }
    }

    void add_link(const QString& label, const QString& text, const Focus& target) {
        page_.field(label, page_.link(shortened(text, kLinkColumns), target));
    }

    void add_when(Millis time) {
        page_.field("Time", {text_of(report::date_and_time(time))});
        add_link("Session", title_of(session_), {Kind::Session, session_.id});
    }

    void add_message(const QString& title, const session::Message& message, Form form) {
        if (form == Form::Raw) {
            add_raw(title, message.record);
            return;
        }
        page_.title(title);
        if (title == "Prompt") {
            page_.recorded(Style::Text, bodies_.text(message));
        } else {
            page_.markdown(bodies_.text(message));
        }
        page_.heading("Context");
        add_when(message.time);
    }

    void add_mark(const session::Mark& mark) {
        page_.title(mark_cell(mark.kind).text);
        page_.recorded(Style::Text, mark.text);
        add_when(mark.time);
        add_raw("Record", mark.record);
    }

    void add_findings(std::span<const analysis::FindingRow> rows) {
        for (const analysis::FindingRow& row : rows.first(std::min(rows.size(), kMaxListed))) {
            const rules::Finding& finding = row.finding;
            const Span severity = row.is_open() ? Span{capitalised(name_of(finding.severity)) + "  ",
                                                       tone_of(finding.severity), false, true}
                                                : Span{"Dismissed  ", Tone::Muted};
            page_.add(Style::Text, {severity,
                                    {capitalised(finding.title)},
                                    {finding.detail.empty() ? "" : ": " + line_of(finding.detail), Tone::Muted}});
        }
        page_.note_rest(rows.size(), kMaxListed, "finding");
    }

    void add_call(Index index) {
        const queries::CallDetail detail = queries::call_detail(*analyzed_, bodies_, index);
        const session::Call& call = detail.call;
        const bool hides_failure =
            call.outcome == record::Outcome::Ok && !queries::failed_tests_line(*analyzed_, bodies_, index).empty();
        page_.add(Style::Title, {{line_of(call.tool) + "  "},
                                 span_of(hides_failure ? failed_tests_cell() : call_outcome_cell(session_, call))});
        add_findings(detail.findings);
        add_reason(page_, session_.id, detail.reason);

        const call::Dialogue dialogue = queries::dialogue_of(session_, bodies_, index);
        const bool input_is_shown = detail.diffs_replace_input() || !call::subject_of(dialogue).empty();
        add_dialogue(page_, dialogue);
        add_feedback(page_, detail.body.response.feedback);
        if (!input_is_shown) {
            add_section(detail.body.request.script ? "Command" : "Input", detail.input_text);
        }
        add_diffs(detail.diffs, call.outcome);
        if (!input_is_shown || call.outcome != record::Outcome::Ok) {
            add_section(call.outcome == record::Outcome::Failed ? "Error" : "Output", detail.output_text);
        }
        add_touches(detail.touches);
        add_context(detail);
    }

    void add_diffs(const std::vector<call::FileDiff>& diffs, record::Outcome outcome) {
        const std::size_t shown = std::min(diffs.size(), kMaxDiffs);
        for (std::size_t at = 0; at < shown; ++at) {
            const bool done = diffs[at].reported || outcome == record::Outcome::Ok;
            page_.add(Style::Heading,
                      {{done ? "Change to " : "Attempted change to "},
                       page_.link(path_text(diffs[at].path, analyzed_->roots), Focus::file(diffs[at].path))});
            page_.diff(diffs[at], kDiffLines / shown);
        }
        if (shown < diffs.size()) {
            page_.add(Style::Text,
                      {{text_of(report::counted(diffs.size() - shown, "more file")) + " changed. ", Tone::Muted},
                       page_.copy_link("Copy the whole diff", report::diff_text(diffs))});
        }
    }

    void add_touches(std::span<const analysis::FileTouch> touches) {
        if (!touches.empty()) {
            page_.heading("Files");
        }
        for (const analysis::FileTouch& touch : touches.first(std::min(touches.size(), kMaxListed))) {
            const effects::FileEffect& effect = touch.effect;
            Span path = page_.link(path_text(effect.path, analyzed_->roots), Focus::file(effect.path.str()));
            path.tone = touch.sensitive ? Tone::Danger : path.tone;
            page_.add(Style::Field, {{capitalised(name_of(effect.action)), Tone::Muted},
                                     path,
                                     {"  " + text_of(name_of(effect.evidence)), Tone::Muted},
                                     attempt_span(touch.attempt)});
        }
        page_.note_rest(touches.size(), kMaxListed, "touched file");
    }

    void add_context(const queries::CallDetail& detail) {
        page_.heading("Context");
        if (const Index prompt = detail.prompt.index; prompt != kNone) {
            add_link("Prompt", line_of(session_.prompts[prompt].summary), {Kind::Prompt, session_.id, {}, prompt});
        }
        for (const report::CallFact& fact : report::call_facts(detail)) {
            if (fact.kind == report::CallFact::Kind::Subagent && !detail.agent.parent_call.empty()) {
                add_link(text_of(fact.label), line_of(fact.text), Focus::call(session_.id, detail.agent.parent_call));
            } else {
                page_.field(
                    text_of(fact.label),
                    {fact.kind == report::CallFact::Kind::Guard ? with_user_names(fact.text) : line_of(fact.text),
                     fact.tone == report::Tone::Plain ? Tone::Normal : Tone::Warning});
            }
        }
        add_link("Session", title_of(session_), {Kind::Session, session_.id});
    }

    void add_process(Index index) {
        const session::ProcessLog& log = session_.processes;
        const session::Process& process = log.processes[index];
        page_.add(Style::Title, {{QString("Process %1  ").arg(process.pid)}, span_of(process_result(process))});
        std::vector<analysis::FindingRow> findings = queries::findings({&analyzed_, 1}).rows;
        std::erase_if(findings, [&](const analysis::FindingRow& row) {
            return row.activity == kNone || log.activities[row.activity].process != index;
        });
        add_findings(findings);
        add_section("Command", process.command);
        page_.heading("Context");
        page_.field("Program", {line_of(process.executable)});
        if (process.parent != kNone) {
            add_link("Parent", line_of(log.processes[process.parent].command),
                     {Kind::Process, session_.id, {}, process.parent});
        }
        if (process.call != kNone) {
            const session::Call& call = session_.calls[process.call];
            add_link("Caused by", line_of(call.tool) + ": " + line_of(call.summary), Focus::call(session_.id, call.id));
        }
        page_.field("MCP server", {line_of(process.mcp_server)});
        page_.field("Took", {process.ended == 0 ? "" : text_of(report::duration(process.ended - process.started))});
        add_when(process.started);
        std::size_t count = 0;
        for (const session::Activity& activity : log.activities) {
            if (activity.process != index || activity.noise || count++ >= kMaxListed) {
                continue;
            }
            if (count == 1) {
                page_.heading("What it did");
            }
            page_.add(Style::Text,
                      {{activity_text(activity, analyzed_->roots) + "  "}, span_of(activity_result(activity))});
        }
        page_.note_rest(count, kMaxListed, "operation");
    }

    analysis::AnalyzedPtr analyzed_;
    const session::Session& session_;
    const library::Bodies& bodies_;
    Page page_;
};

}  // namespace

Page record_page(const OpenSessions& sessions, const Focus& target, Form form) {
    Page page;
    const analysis::AnalyzedPtr analyzed = sessions.find(target.session);
    const bool call_is_missing =
        analyzed && target.kind == Kind::Call && session::find_call(analyzed->session, target.key) == kNone;
    if (!analyzed || call_is_missing) {
        page.note(sessions.loading ? "Loading…" : kGone);
        return page;
    }
    const Result<library::Bodies> bodies = sessions.snapshot->bodies(analyzed->session);
    if (!bodies) {
        page.note(line_of(bodies.error().message), Tone::Danger);
        return page;
    }
    return RecordPage(analyzed, *bodies).build(target, form);
}

}  // namespace aftertrace::viewer
