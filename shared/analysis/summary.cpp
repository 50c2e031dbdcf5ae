#include "analysis/summary.h"

#include <algorithm>
#include <cmath>

#include "analysis/title.h"
#include "base/path.h"
#include "clients/names.h"

namespace aftertrace::analysis {
namespace {

using session::Outcome;

bool was_refused(const session::Call& call) {
    return call.outcome == Outcome::Denied && !call.may_have_run();
}

void describe_own_part(const session::Session& session, Summary& summary) {
    for (const session::Message& prompt : session.prompts) {
        summary.prompts += prompt.inherited ? 0 : 1;
    }
    // A fork's earliest records are copies.
    if (session.inherited_until != 0 && session.forked_at != 0) {
        summary.started = session.forked_at;
    } else if (session.inherited_until != 0) {
        const session::Message* first = first_own_prompt(session);
        summary.started = first != nullptr ? first->time : session.last_activity;
    }
}

}  // namespace

void Tally::add(const session::Call& call) {
    if (call.initiator != session::Initiator::Agent) {
        return;
    }
    ++calls;
    ok += call.outcome == Outcome::Ok ? 1U : 0U;
    failed += call.outcome == Outcome::Failed ? 1U : 0U;
    denied += call.outcome == Outcome::Denied ? 1U : 0U;
    cancelled += call.outcome == Outcome::Cancelled ? 1U : 0U;
    live += call.live ? 1U : 0U;
}

Tally& Tally::operator+=(const Tally& other) {
    for (const auto count :
         {&Tally::calls, &Tally::ok, &Tally::failed, &Tally::denied, &Tally::cancelled, &Tally::live}) {
        this->*count += other.*count;
    }
    return *this;
}

double Tally::fail_rate() const {
    return failed == 0 ? 0 : 100 * static_cast<double>(failed) / static_cast<double>(ok + failed);
}

int Tally::health() const {
    return static_cast<int>(
        std::lround(std::max(0.0, 100 - kHealthLostPerFailure * static_cast<double>(failed) - fail_rate())));
}

bool Summary::is_live(Millis now) const {
    constexpr Millis kQuietLimit = 5 * kMinute;
    return !ended && !imported && now - last_activity < kQuietLimit;
}

bool Summary::is_dated_after(Millis now) const {
    constexpr Millis kClockSkew = 5 * kMinute;
    return last_activity > now + kClockSkew;
}

bool Summary::is_empty() const {
    const bool is_whole = gaps == 0 && problem.empty();
    return is_whole && !is_run && tally.calls + findings + reviewed_findings == 0 && cost.tokens.total() == 0 &&
           cost.usd == 0;
}

Summary summary_of(const AnalyzedSession& analyzed, const Prices& prices) {
    const session::Session& session = analyzed.session;
    Summary summary{.id = session.id,
                    .client = session.client,
                    .cwd = session.cwd,
                    .project = project_of(session),
                    .branch = session.workspace.branch,
                    .title = title_of(session),
                    .forked_from = session.forked_from,
                    .within_run = session.is_run ? "" : session.processes.run,
                    .started = session.started,
                    .last_activity = session.last_activity,
                    .ended = session.ended,
                    .waiting = session.waiting,
                    .is_run = session.is_run,
                    .imported = session.witnessed_records == 0,
                    .pending_records = session.pending_lines.size(),
                    .damaged_lines = analyzed.damaged_lines,
                    .secret_sightings = analyzed.secrets.size(),
                    .cost = cost_of(session, prices),
                    .problem = session.problem};
    describe_own_part(session, summary);
    for (Index index = 0; index < session.calls.size(); ++index) {
        if (session.calls[index].inherited) {
            ++summary.inherited_calls;
        } else {
            summary.tally.add(session.calls[index]);
            summary.unknown_commands += analyzed.calls[index].unknown_commands;
        }
    }
    for (const session::Mark& mark : session.marks) {
        summary.gaps += mark.kind == session::MarkKind::Gap ? 1U : 0U;
    }
    for (const SessionFinding& risk : analyzed.findings) {
        if (risk.status == FindingStatus::Reviewed) {
            ++summary.reviewed_findings;
        } else if (!analyzed.is_inherited(risk.call)) {
            ++summary.findings;
            const bool denied = risk.call != kNone && was_refused(session.calls[risk.call]);
            if (risk.finding.severity > summary.worst.severity ||
                (risk.finding.severity == summary.worst.severity && summary.worst_was_denied && !denied)) {
                summary.worst_was_denied = denied;
                summary.worst = risk.finding;
            }
        }
    }
    return summary;
}

bool Scope::includes(const Summary& summary) const {
    const bool in_project =
        project.empty() ||
        (project.starts_with('/') ? is_within(summary.cwd, project)
                                  : (summary.cwd + "/").find("/" + project + "/") != std::string::npos);
    const bool of_client = client.empty() || clients::shown_id(summary.client) == client;
    return in_project && of_client && summary.last_activity >= since && summary.started < until;
}

}  // namespace aftertrace::analysis
