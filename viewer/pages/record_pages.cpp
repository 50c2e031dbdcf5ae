#include "pages/record_pages.h"

#include "analysis/touches.h"
#include "json/parse.h"
#include "json/write.h"
#include "library/bodies.h"
#include "models/call_rows.h"
#include "models/process_rows.h"
#include "models/session_rows.h"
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

/// Builds one page from one session.
class RecordPage {
public:
    RecordPage(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies)
        : analyzed_(analyzed), session_(analyzed.session), bodies_(bodies) {}

    Page build(const Focus& target, Form form) {
        const Index call = target.kind == Kind::Call ? session::find_call(session_, target.key) : kNone;
        const auto& words = target.kind == Kind::Prompt ? session_.prompts : session_.messages;
        if (call != kNone && form == Form::Raw) {
            const session::Call& found = session_.calls[call];
            add_raw("Call", found.input);
            add_raw("Result", found.result);
            add_raw("Result in the transcript", found.transcript_result);
        } else if (call != kNone) {
            add_call(call);
        } else if ((target.kind == Kind::Prompt || target.kind == Kind::Message) && target.index < words.size()) {
            add_words(target.kind == Kind::Prompt ? "Prompt" : "Reply", words[target.index], form);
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

    void add_words(const QString& title, const session::Message& words, Form form) {
        if (form == Form::Raw) {
            add_raw(title, words.record);
            return;
        }
        page_.title(title);
        page_.recorded(Style::Text, bodies_.text(words));
        page_.heading("Context");
        add_when(words.time);
    }

    void add_mark(const session::Mark& mark) {
        page_.title(capitalised(name_of(mark.kind)));
        page_.recorded(Style::Text, mark.text);
        add_when(mark.time);
        add_raw("Record", mark.record);
    }

    void add_findings(const std::function<bool(const analysis::SessionFinding&)>& belongs) {
        std::size_t listed = 0;
        for (const analysis::SessionFinding& risk : analyzed_.findings) {
            if (belongs(risk) && listed++ < kMaxListed) {
                const rules::Finding& finding = risk.finding;
                page_.add(Style::Text,
                          {{capitalised(name_of(finding.severity)) + "  ", tone_of(finding.severity), false, true},
                           {capitalised(finding.title)},
                           {finding.detail.empty() ? "" : ": " + line_of(finding.detail), Tone::Muted}});
            }
        }
        page_.note_rest(listed, kMaxListed, "finding");
    }

    void add_call(Index index) {
        const session::Call& call = session_.calls[index];
        const library::CallDetail detail = bodies_.detail(call);
        page_.add(Style::Title, {{line_of(call.tool) + "  "}, span_of(call_outcome_cell(call))});
        add_findings([&](const analysis::SessionFinding& risk) { return risk.call == index; });

        const auto diffs = detail.diffs();
        const bool diff_says_it_all =
            !diffs.empty() && (call.kind == call::ToolKind::Edit || call.kind == call::ToolKind::Write);
        if (!diff_says_it_all) {
            add_section(call.kind == call::ToolKind::Shell ? "Command" : "Input", detail.input_text());
        }
        add_diffs(diffs, call.outcome);
        if (!diff_says_it_all || call.outcome != record::Outcome::Ok) {
            add_section(call.outcome == record::Outcome::Failed ? "Error" : "Output", detail.output_text());
        }
        add_touches(index);
        add_context(index, detail);
    }

    void add_diffs(const std::vector<call::FileDiff>& diffs, record::Outcome outcome) {
        const std::size_t shown = std::min(diffs.size(), kMaxDiffs);
        for (std::size_t at = 0; at < shown; ++at) {
            const bool done = diffs[at].reported || outcome == record::Outcome::Ok;
            page_.add(Style::Heading,
                      {{done ? "Change to " : "Attempted change to "},
                       page_.link(path_text(diffs[at].path, analyzed_.roots), Focus::file(diffs[at].path))});
            page_.diff(diffs[at], kDiffLines / shown);
        }
        if (shown < diffs.size()) {
            page_.add(Style::Text,
                      {{text_of(report::counted(diffs.size() - shown, "more file")) + " changed. ", Tone::Muted},
                       page_.copy_link("Copy the whole diff", report::diff_text(diffs))});
        }
    }

    void add_touches(Index call) {
        std::size_t count = 0;
        for (const analysis::Touch& touch : analyzed_.touches) {
            if (touch.call != call || analysis::is_noise(analyzed_, touch) || count++ >= kMaxListed) {
                continue;
            }
            if (count == 1) {
                page_.heading("Files");
            }
            const effects::FileEffect& effect = touch.effect;
            Span path = page_.link(path_text(effect.path, analyzed_.roots), Focus::file(effect.path));
            path.tone = touch.sensitive ? Tone::Danger : path.tone;
            page_.add(Style::Field, {{capitalised(name_of(effect.action)), Tone::Muted},
                                     path,
                                     {"  " + text_of(name_of(effect.evidence)), Tone::Muted},
                                     attempt_span(analysis::attempt_of(analyzed_, touch))});
        }
        page_.note_rest(count, kMaxListed, "touched file");
    }

    void add_context(Index index, const library::CallDetail& detail) {
        const session::Call& call = session_.calls[index];
        page_.heading("Context");
        if (const Index prompt = session::prompt_before(session_, call.started); prompt != kNone) {
            add_link("Prompt", line_of(session_.prompts[prompt].summary), {Kind::Prompt, session_.id, {}, prompt});
        }
        page_.field("Directory", {line_of(detail.request.cwd)});
        if (detail.response.sandboxed) {
            page_.field("Sandbox",
                        *detail.response.sandboxed ? Span{"ran inside it"} : Span{"ran without it", Tone::Warning});
        } else if (call.kind == call::ToolKind::Shell) {
            page_.field("Sandbox", {"not recorded", Tone::Muted});
        }
        page_.field("Allowed by", {line_of(detail.response.allowed_by)});
        page_.field("Mode", {line_of(detail.request.permission_mode)});
        for (const session::Mark& mark : session_.marks) {
            if (mark.call == index && mark.kind != session::MarkKind::Other) {
                page_.field(capitalised(name_of(mark.kind)), {line_of(mark.text)});
            }
        }
        if (call.agent != kNone) {
            const session::Agent& agent = session_.agents[call.agent];
            page_.field("Agent", agent.parent_call.empty()
                                     ? Span{agent_name(agent)}
                                     : page_.link(agent_name(agent), Focus::call(session_.id, agent.parent_call)));
        }
        page_.field("Took", {call.ended == 0 ? "" : text_of(report::duration(call.ended - call.started))});
        page_.field("Captured", {call.inherited ? "inherited from the session it forked from"
                                 : call.live    ? "live, by the hook"
                                                : "from the transcript"});
        add_when(call.started);
    }

    void add_process(Index index) {
        const session::ProcessLog& log = session_.processes;
        const session::Process& process = log.processes[index];
        page_.add(Style::Title, {{QString("Process %1  ").arg(process.pid)}, span_of(process_result(process))});
        add_findings([&](const analysis::SessionFinding& risk) {
            return risk.activity != kNone && log.activities[risk.activity].process == index;
        });
        add_section("Command", process.command);
        page_.heading("Context");
        page_.field("Program", {line_of(process.executable)});
        if (process.parent != kNone) {
            add_link("Parent", line_of(log.processes[process.parent].command),
                     {Kind::Process, session_.id, {}, process.parent});
        }
        if (process.call != kNone) {
            const session::Call& call = session_.calls[process.call];
            add_link("Caused by", line_of(call.tool + ": " + call.summary), Focus::call(session_.id, call.id));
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
                      {{activity_text(activity, analyzed_.roots) + "  "}, span_of(activity_result(activity))});
        }
        page_.note_rest(count, kMaxListed, "operation");
    }

    const analysis::AnalyzedSession& analyzed_;
    const session::Session& session_;
    const library::Bodies& bodies_;
    Page page_;
};

}  // namespace

Page record_page(const OpenSessions& opened, const Focus& target, Form form) {
    Page page;
    const analysis::AnalyzedPtr analyzed = opened.find(target.session);
    const bool call_is_missing =
        analyzed && target.kind == Kind::Call && session::find_call(analyzed->session, target.key) == kNone;
    if (!analyzed || call_is_missing) {
        page.note(opened.loading ? "Loading…" : kGone);
        return page;
    }
    const auto bodies =
        store::Store::open(opened.setup->locations.store, IfMissing::Fail).and_then([&](const store::Store& store) {
            return library::Bodies::open(store, analyzed->session);
        });
    if (!bodies) {
        page.note(line_of(bodies.error().message), Tone::Danger);
        return page;
    }
    return RecordPage(*analyzed, *bodies).build(target, form);
}

}  // namespace aftertrace::viewer
