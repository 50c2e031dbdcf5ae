#include "session/outcome.h"

#include <algorithm>

namespace aftertrace::session {
namespace {

constexpr std::uint64_t kReportMask = 0xFF;
constexpr std::uint64_t kGivenBit = 1;
constexpr std::uint64_t kUnsureBit = 2;
constexpr unsigned kRanShift = 2;
constexpr unsigned kOutcomeShift = 4;

constexpr unsigned shift_of(Reporter reporter) {
    return 8 * static_cast<unsigned>(reporter);
}

constexpr std::uint64_t kStartedBit = (kReportMask + 1) << shift_of(Reporter::Guard);

Reporter copier_in(const CallEvidence& evidence) {
    return evidence.from(Reporter::Correction).given ? Reporter::Correction : Reporter::Transcript;
}

Reporter firmest_reporter(const CallEvidence& evidence) {
    if (evidence.from(Reporter::Guard).given) {
        return Reporter::Guard;
    }
    const Report copied = evidence.from(copier_in(evidence));
    const Report hook = evidence.from(Reporter::Hook);
    // An old transcript flags every error alike, so it does not overrule a hook that knew which kind it was.
    const bool hook_knew_the_kind = hook.outcome == Outcome::Denied || hook.outcome == Outcome::Cancelled;
    if (copied.given && !(copied.outcome == Outcome::Failed && hook_knew_the_kind)) {
        return copier_in(evidence);
    }
    return hook.given ? Reporter::Hook : Reporter::Repeat;
}

/// What any source says outright. A sign that it started outweighs the others.
Ran stated_ran(const CallEvidence& evidence) {
    Ran stated = evidence.has_started() ? Ran::Yes : Ran::Unknown;
    for (const Reporter reporter : {Reporter::Repeat, Reporter::Hook, copier_in(evidence)}) {
        if (const Ran ran = evidence.from(reporter).ran; stated != Ran::Yes && ran != Ran::Unknown) {
            stated = ran;
        }
    }
    return stated;
}

/// With no better sign, an error after a permission request, and no word of the call running, is the refusal.
bool looks_refused(const Call& call, const CallEvidence& evidence, Reporter firmest) {
    const Report report = evidence.from(firmest);
    const Outcome unexplained = firmest == Reporter::Repeat ? Outcome::Unknown : Outcome::Failed;
    return call.asked_permission && report.given && report.outcome == unexplained &&
           !evidence.from(Reporter::Hook).given;
}

Ran implied_ran(const Call& call, const Report& report) {
    if (call.outcome == Outcome::Ok || call.outcome == Outcome::Failed) {
        return Ran::Yes;
    }
    if (call.outcome == Outcome::Denied) {
        return report.unsure && !call.asked_permission ? Ran::Unknown : Ran::No;
    }
    // Nothing reports the end of a command that is no tool call.
    const bool is_waiting = call.held && call.extras->released == 0;
    return call.initiator != Initiator::Agent && !is_waiting ? Ran::Yes : Ran::Unknown;
}

Millis end_of(const Call& call, const CallEvidence& evidence) {
    for (const Reporter reporter :
         {Reporter::Guard, Reporter::TaskEnd, Reporter::Hook, copier_in(evidence), Reporter::Repeat}) {
        if (const Report report = evidence.from(reporter); report.given) {
            return std::max(report.time, call.started);
        }
    }
    return call.initiator != Initiator::Agent && call.ran == Ran::Yes ? std::max(call.started, call.extras->released)
                                                                      : 0;
}

}  // namespace

Report CallEvidence::from(Reporter reporter) const {
    const std::uint64_t own = (bits >> shift_of(reporter)) & kReportMask;
    return {.given = (own & kGivenBit) != 0,
            .outcome = static_cast<Outcome>(own >> kOutcomeShift),
            .ran = static_cast<Ran>((own >> kRanShift) & 3U),
            .unsure = (own & kUnsureBit) != 0,
            .time = reporter == Reporter::TaskEnd ? task_time : time};
}

void CallEvidence::set(Reporter reporter, const Report& report) {
    const std::uint64_t own = (report.given ? kGivenBit : 0) | (report.unsure ? kUnsureBit : 0) |
                              (static_cast<std::uint64_t>(report.ran) << kRanShift) |
                              (static_cast<std::uint64_t>(report.outcome) << kOutcomeShift);
    bits = (bits & ~(kReportMask << shift_of(reporter))) | (own << shift_of(reporter));
    const std::uint64_t daters = bits & ~kStartedBit & ~(kReportMask << shift_of(Reporter::TaskEnd));
    if (reporter == Reporter::TaskEnd) {
        task_time = report.time;
    } else if (daters >> shift_of(reporter) == own) {
        time = report.time;
    }
}

bool CallEvidence::has_started() const {
    return (bits & kStartedBit) != 0;
}

void CallEvidence::set_started() {
    bits |= kStartedBit;
}

void settle_outcome(Call& call, const CallEvidence& evidence) {
    const Reporter firmest = firmest_reporter(evidence);
    const Report report = evidence.from(firmest);
    const Ran stated = firmest == Reporter::Guard ? Ran::No : stated_ran(evidence);
    call.outcome = stated != Ran::Yes && looks_refused(call, evidence, firmest) ? Outcome::Denied : report.outcome;
    if (call.outcome == Outcome::Denied && stated == Ran::Yes) {
        call.outcome = Outcome::Cancelled;
    }
    call.ran = stated != Ran::Unknown ? stated : implied_ran(call, report);
    if (call.in_background && call.outcome == Outcome::Ok) {
        call.outcome = evidence.from(Reporter::TaskEnd).outcome;
    }
    call.ended = end_of(call, evidence);
}

}  // namespace aftertrace::session
