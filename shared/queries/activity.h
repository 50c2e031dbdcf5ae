#pragma once

#include <cstdint>
#include <span>

#include "analysis/summary.h"
#include "approvals/approvals.h"

// What a session is doing at this moment.
namespace aftertrace::queries {

enum class SessionState : std::uint8_t { Idle, Working, Waiting, Held };
constexpr auto enum_names(SessionState) {
    return names("idle", "working", "waiting", "held");
}

SessionState state_of(const analysis::Summary& summary, std::span<const approvals::HeldCall> held, Millis now);

/// The hook saw it begin, and neither it nor its turn has ended.
bool is_running(const session::Session& session, const session::Call& call, Millis now);
bool has_running_call(const session::Session& session, Millis now);

/// Whether the guard has yet to let it go or refuse it.
bool is_held(const session::Call& call);

}  // namespace aftertrace::queries
