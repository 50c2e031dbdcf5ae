#include "pages/sessions_page.h"

#include "base/text.h"
#include "clients/client.h"
#include "models/session_rows.h"
#include "report/text/units.h"
#include "report/text/verification.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;

constexpr std::size_t kMaxListedInSession = 60;
constexpr std::size_t kHeadingColumns = 60;
constexpr std::size_t kTitleColumns = 100;

Span session_link(Page& page, const OpenSessions& sessions, const std::string& id) {
    const analysis::AnalyzedPtr analyzed = sessions.find(id);
    return analyzed ? page.link(shortened(title_of(analyzed->session), kTitleColumns), {Focus::Kind::Session, id})
                    : Span{line_of(id)};
}

void add_facts(Page& page, const session::Session& session, const analysis::Summary* summary) {
    page.title(shortened(title_of(session), kHeadingColumns));
    if (summary != nullptr && !summary->problem.empty()) {
        page.note(line_of(summary->problem), Tone::Danger);
    }
    if (!session.is_run) {
        page.field("Agent", {client_name(session.client)});
    }
    page.field("Project", {line_of(session.cwd)});
    page.field("Started", {text_of(report::date_and_time(session.started))});
    page.field("Lasted", {text_of(report::duration(session.last_activity - session.started)) +
                          (summary != nullptr && summary->is_live(now()) ? " so far" : "")});
    page.field("Id", {line_of(session.id)});
    if (!session.forked_from.empty()) {
        page.field("Fork of", page.link(line_of(session.forked_from), {Focus::Kind::Session, session.forked_from}));
    }
    if (summary != nullptr && !summary->within_run.empty()) {
        page.field("In run", page.link(line_of(summary->within_run), {Focus::Kind::Session, summary->within_run}));
    }
    if (const std::string command = resume_command(session); !command.empty()) {
        page.field("Resume", page.copy_link("Copy the command", command));
    }
}

void add_prompts(Page& page, const session::Session& session) {
    if (!session.prompts.empty()) {
        page.heading("Prompts");
    }
    for (Index at = 0; at < std::min(session.prompts.size(), kMaxListedInSession); ++at) {
        const session::Message& prompt = session.prompts[at];
        page.field(day_and_time(prompt.time), page.link(shortened(line_of(prompt.summary), kTitleColumns),
                                                        {Focus::Kind::Prompt, session.id, {}, at}));
    }
    page.note_rest(session.prompts.size(), kMaxListedInSession, "prompt");
}

void add_evidence(Page& page, const evidence::SessionEvidence& checked) {
    page.field("State", {line_of(report::integrity_text(checked)), integrity_cell(checked.integrity).glyph_tone});
    page.field("Records", {text_of(report::grouped(checked.witnessed) + " recorded live, " +
                                   report::grouped(checked.imported) + " imported")});
    for (std::size_t at = 0; at < std::min(checked.problems.size(), kMaxListedInSession); ++at) {
        page.field("Problem", {line_of(checked.problems[at].message), Tone::Danger});
    }
    for (std::size_t at = 0; at < std::min(checked.notes.size(), kMaxListedInSession); ++at) {
        page.field("Note", {line_of(checked.notes[at].message)});
    }
    for (std::size_t at = 0; at < std::min(checked.guarded.size(), kMaxListedInSession); ++at) {
        const evidence::GuardedCall& call = checked.guarded[at];
        const std::string by = call.approver.empty() ? "" : " by " + call.approver;
        page.field("Guard",
                   page.link(with_user_names(fmt::format("{} ({}) {}{}", call.tool, call.rule, call.outcome, by)),
                             Focus::call(checked.session, call.call)));
    }
}

void add_audit(Page& page, const OpenSessions& sessions, const Auditor::Audit& audit, const std::string& only) {
    page.heading("Is the record whole?");
    if (!audit.problem.empty()) {
        page.note(line_of(audit.problem), Tone::Danger);
    }
    for (const evidence::Problem& problem : audit.verification.problems) {
        page.note(line_of(problem.message), Tone::Danger);
    }
    const auto& checked = audit.verification.sessions;
    for (std::size_t at = 0; at < checked.size(); ++at) {
        if (checked[at].session == only) {
            add_evidence(page, checked[at]);
        } else if (only.empty() && at < kMaxListedInSession) {
            const evidence::Integrity integrity = checked[at].integrity;
            const Cell state = integrity_cell(integrity);
            page.add(Style::Field,
                     {{integrity == evidence::Integrity::Broken ? "Broken" : state.text, state.glyph_tone},
                      session_link(page, sessions, checked[at].session)});
        }
    }
    if (!checked.empty()) {
        page.add(Style::Entry, {{text_of(report::proof_text(audit.verification)).simplified(), Tone::Muted}});
    }
}

}  // namespace

std::string resume_command(const session::Session& session) {
    const clients::Client* client = clients::find_client(session.client);
    if (session.is_run || client == nullptr) {
        return {};
    }
    const std::string command = fmt::format("{} {}", client->profile().resume_command, shell_quote(session.id));
    return session.cwd.empty() ? command : "cd " + shell_quote(session.cwd) + " && " + command;
}

Page sessions_page(const OpenSessions& sessions, const Catalog& catalog, const Focus& target,
                   const Auditor::Audit* audit) {
    Page page;
    const std::string& only = sessions.ids.size() == 1 ? sessions.ids.front() : target.session;
    const analysis::AnalyzedPtr analyzed = sessions.find(only);
    if (analyzed) {
        add_facts(page, analyzed->session, catalog.find(only));
    } else if (sessions.ids.size() > 1) {
        page.title(text_of(report::counted(sessions.ids.size(), "session")));
        for (std::size_t at = 0; at < std::min(sessions.loaded.size(), kMaxListedInSession); ++at) {
            const session::Session& session = sessions.loaded[at]->session;
            page.add(Style::Item,
                     {{QString::number(at + 1), Tone::Muted},
                      session_link(page, sessions, session.id),
                      {"  " + when_text(session.started), Tone::Muted}},
                     1);
        }
        page.note_rest(sessions.loaded.size(), kMaxListedInSession, "session");
    } else if (sessions.ids.empty()) {
        page.note("Select a session to see it here.");
    } else if (!sessions.problems.empty()) {
        page.title("This session is gone or cannot be read");
    }
    for (std::size_t at = 0; at < std::min(sessions.problems.size(), kMaxListedInSession); ++at) {
        page.note(line_of(sessions.problems[at]), Tone::Warning);
    }
    if (analyzed) {
        add_prompts(page, analyzed->session);
    }
    if (audit != nullptr) {
        add_audit(page, sessions, *audit, only);
    }
    return page;
}

}  // namespace aftertrace::viewer
