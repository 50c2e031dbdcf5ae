#include "session/outcome.h"

#include <algorithm>

namespace aftertrace::session {
namespace {

const Report& copied_report(const CallEvidence& evidence) {
    return evidence.correction.given ? evidence.correction : evidence.transcript;
}

const Report& firmest_report(const CallEvidence& evidence) {
    const Report& copied = copied_report(evidence);
    if (evidence.guard.given) {
        return evidence.guard;
    }
    // An old transcript flags every error alike, so it does not overrule a hook that knew which kind it was.
    const bool hook_knew_the_kind =
        evidence.hook.outcome == Outcome::Denied || evidence.hook.outcome == Outcome::Cancelled;
    if (copied.given && !(copied.outcome == Outcome::Failed && hook_knew_the_kind)) {
        return copied;
    }
    return evidence.hook.given ? evidence.hook : evidence.repeat;
}

/// What any source says outright. A sign that it started outweighs the others.
Ran stated_ran(const CallEvidence& evidence) {
    Ran stated = evidence.started ? Ran::Yes : Ran::Unknown;
    for (const Report* report : {&evidence.repeat, &evidence.hook, &copied_report(evidence)}) {
        if (stated != Ran::Yes && report->ran != Ran::Unknown) {
            stated = report->ran;
        }
    }
    return stated;
}

/// With no better sign, an error after a permission request, and no word of the call running, is the refusal.
bool looks_refused(const Call& call, const CallEvidence& evidence, const Report& report) {
    const Outcome unexplained = &report == &evidence.repeat ? Outcome::Unknown : Outcome::Failed;
    return call.asked_permission && report.given && report.outcome == unexplained && !evidence.hook.given;
}

Ran implied_ran(const Call& call, const Report& report) {
    if (call.outcome == Outcome::Ok || call.outcome == Outcome::Failed) {
        return Ran::Yes;
    }
    if (call.outcome == Outcome::Denied) {
        return report.unsure && !call.asked_permission ? Ran::Unknown : Ran::No;
    }
    // Nothing reports the end of a command that is no tool call.
    const bool is_waiting = call.held && call.released == 0;
    return call.initiator != Initiator::Agent && !is_waiting ? Ran::Yes : Ran::Unknown;
}

Millis end_of(const Call& call, const CallEvidence& evidence) {
    for (const Report* report :
         {&evidence.guard, &evidence.task_end, &evidence.hook, &copied_report(evidence), &evidence.repeat}) {
        if (report->given) {
            return std::max(report->time, call.started);
        }
    }
    return call.initiator != Initiator::Agent && call.ran == Ran::Yes ? std::max(call.started, call.released) : 0;
}

}  // namespace

void settle_outcome(Call& call, const CallEvidence& evidence) {
    const Report& report = firmest_report(evidence);
    const Ran stated = evidence.guard.given ? Ran::No : stated_ran(evidence);
    call.outcome = stated != Ran::Yes && looks_refused(call, evidence, report) ? Outcome::Denied : report.outcome;
    if (call.outcome == Outcome::Denied && stated == Ran::Yes) {
        call.outcome = Outcome::Cancelled;
    }
    call.ran = stated != Ran::Unknown ? stated : implied_ran(call, report);
    if (call.in_background && call.outcome == Outcome::Ok) {
        call.outcome = evidence.task_end.outcome;
    }
    call.ended = end_of(call, evidence);
}

}  // namespace aftertrace::session
