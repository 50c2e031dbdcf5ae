#include "base/text.h"
#include "models/record_pages.h"
#include "models/session_rows.h"
#include "report/units.h"
#include "report/verification.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;

constexpr std::size_t kMostListed = 60;

void note_rest(Page& page, std::size_t count, const char* noun) {
    if (count > kMostListed) {
        page.note("And " + text_of(report::counted(count - kMostListed, noun)) + '.');
    }
}

void add_facts(Page& page, const session::Session& session, const analysis::Summary* summary) {
    page.title(title_of(session).left(160));
    if (summary != nullptr && !summary->problem.empty()) {
        page.note(line_of(summary->problem), Tone::Danger);
    }
    page.field("Project", {line_of(session.cwd)});
    page.field("Started", {text_of(report::date_and_time(session.started))});
    page.field("Lasted", {text_of(report::duration(session.last_activity - session.started)) +
                          (session.ended ? "" : ", and has not ended")});
    page.field("Id", {line_of(session.id)});
    if (!session.forked_from.empty()) {
        page.field("Fork of", page.link(line_of(session.forked_from), {Focus::Kind::Session, session.forked_from}));
    }
    if (const std::string command = resume_command(session); !command.empty()) {
        page.field("Resume", page.copy_link("Copy the command", command));
    }
}

void add_prompts(Page& page, const session::Session& session) {
    if (!session.prompts.empty()) {
        page.heading("Prompts");
    }
    for (Index at = 0; at < std::min(session.prompts.size(), kMostListed); ++at) {
        const session::Words& prompt = session.prompts[at];
        page.field(when_text(prompt.time),
                   page.link(line_of(prompt.gist).left(120), {Focus::Kind::Prompt, session.id, {}, at}));
    }
    note_rest(page, session.prompts.size(), "more prompt");
}

void add_evidence(Page& page, const evidence::SessionEvidence& checked) {
    page.field("State", {line_of(report::integrity_text(checked)), integrity_cell(checked.integrity).glyph_tone});
    page.field("Records", {text_of(report::grouped(checked.witnessed) + " witnessed, " +
                                   report::grouped(checked.imported) + " imported")});
    for (std::size_t at = 0; at < std::min(checked.problems.size(), kMostListed); ++at) {
        page.field("Problem", {line_of(checked.problems[at].message), Tone::Danger});
    }
    for (std::size_t at = 0; at < std::min(checked.notes.size(), kMostListed); ++at) {
        page.field("Note", {line_of(checked.notes[at].message)});
    }
    for (std::size_t at = 0; at < std::min(checked.guarded.size(), kMostListed); ++at) {
        const evidence::GuardedCall& call = checked.guarded[at];
        const std::string by = call.approver.empty() ? "" : " by " + call.approver;
        page.field("Guard", page.link(line_of(fmt::format("{} ({}) {}{}", call.tool, call.rule, call.outcome, by)),
                                      Focus::call(checked.session, call.call)));
    }
}

void add_audit(Page& page, const Auditor::Audit& audit, const std::string& only) {
    page.heading("Is the record whole?");
    if (!audit.problem.empty()) {
        page.note(line_of(audit.problem), Tone::Danger);
    }
    for (const evidence::Problem& problem : audit.verification.problems) {
        page.note(line_of(problem.message), Tone::Danger);
    }
    const auto& sessions = audit.verification.sessions;
    for (std::size_t at = 0; at < sessions.size(); ++at) {
        if (sessions[at].session == only) {
            add_evidence(page, sessions[at]);
        } else if (only.empty() && at < kMostListed) {
            page.field(
                line_of(report::short_id(sessions[at].session)),
                {line_of(report::integrity_text(sessions[at])), integrity_cell(sessions[at].integrity).glyph_tone});
        }
    }
    if (!sessions.empty()) {
        page.add(Style::Entry, {{text_of(report::proof_text(audit.verification)).simplified(), Tone::Muted}});
    }
}

}  // namespace

std::string resume_command(const session::Session& session) {
    if (session.is_run) {
        return {};
    }
    const std::string command = "claude --resume " + shell_quote(session.id);
    return session.cwd.empty() ? command : "cd " + shell_quote(session.cwd) + " && " + command;
}

Page sessions_page(const Opened& opened, const Catalog& catalog, const Focus& target, const Auditor::Audit* audit) {
    Page page;
    const std::string& only = opened.ids.size() == 1 ? opened.ids.front() : target.session;
    const analysis::ReviewPtr review = opened.find(only);
    if (review) {
        add_facts(page, review->session, catalog.find(only));
    } else if (opened.ids.size() > 1) {
        page.title(text_of(report::counted(opened.ids.size(), "session")));
        for (std::size_t at = 0; at < std::min(opened.reviews.size(), kMostListed); ++at) {
            const session::Session& session = opened.reviews[at]->session;
            page.field(when_text(session.started),
                       page.link(title_of(session).left(120), {Focus::Kind::Session, session.id}));
        }
        note_rest(page, opened.reviews.size(), "more session");
    } else if (opened.ids.empty()) {
        page.note("Select a session to see it here.");
    } else if (!opened.problems.empty()) {
        page.title("This session is gone or cannot be read");
    }
    for (std::size_t at = 0; at < std::min(opened.problems.size(), kMostListed); ++at) {
        page.note(line_of(opened.problems[at]), Tone::Warning);
    }
    if (audit != nullptr) {
        add_audit(page, *audit, only);
    }
    if (review) {
        add_prompts(page, review->session);
    }
    return page;
}

}  // namespace aftertrace::viewer
