#include "queries/activity.h"

#include <algorithm>

namespace aftertrace::queries {
namespace {

/// An agent that was killed leaves no record of that, so after this much silence its call is taken to be over.
constexpr Millis kMaxSilenceWhileRunning = kHour;

/// A call that began before this is over, whether or not its result was recorded.
Millis last_turn_end(const session::Session& session) {
    for (std::size_t index = session.marks.size(); index-- > 0;) {
        const session::MarkKind kind = session.marks[index].kind;
        if (kind == session::MarkKind::Stop || kind == session::MarkKind::End || kind == session::MarkKind::Interrupt) {
            return session.marks[index].time;
        }
    }
    return 0;
}

bool may_be_at_work(const session::Session& session, Millis now) {
    return !session.ended && now - session.last_activity < kMaxSilenceWhileRunning;
}

bool lacks_result(const session::Call& call) {
    return call.live && call.initiator == session::Initiator::Agent && call.ended == 0 &&
           call.outcome == session::Outcome::Unknown;
}

}  // namespace

SessionState state_of(const analysis::Summary& summary, std::span<const approvals::HeldCall> held, Millis now) {
    if (std::ranges::any_of(held, [&](const approvals::HeldCall& call) { return call.session == summary.id; })) {
        return SessionState::Held;
    }
    if (!summary.is_live(now)) {
        return SessionState::Idle;
    }
    return summary.waiting ? SessionState::Waiting : SessionState::Working;
}

bool is_running(const session::Session& session, const session::Call& call, Millis now) {
    return lacks_result(call) && may_be_at_work(session, now) && call.started >= last_turn_end(session);
}

bool has_running_call(const session::Session& session, Millis now) {
    if (!may_be_at_work(session, now)) {
        return false;
    }
    const Millis turn_began = last_turn_end(session);
    for (std::size_t index = session.calls.size(); index-- > 0 && session.calls[index].started >= turn_began;) {
        if (lacks_result(session.calls[index])) {
            return true;
        }
    }
    return false;
}

bool is_held(const session::Call& call) {
    return call.held && call.extras->released == 0 && lacks_result(call);
}

}  // namespace aftertrace::queries
