#pragma once

#include "clients/client.h"
#include "session/fold.h"

// The parts of fold(), for its own use.
namespace aftertrace::session {

/// Hooks that are installed twice deliver each event twice, this close together.
inline constexpr Millis kEchoWindow = 2 * kSecond;

struct FoldContext {
    Session& session;
    FoldMemory& memory;
    const record::Head& head;
    const json::Value& body;
    const RecordRef& where;

    bool is_live() const { return is_witnessed(head.source); }
    const clients::Client& client() const { return clients::client_named(session.client); }
};

/// The record's agent, added if it is new.
Index agent_of(const FoldContext& step);

/// For a call, a result or a permission request.
FoldResult fold_call(const FoldContext& step);

/// For a hold or a decision of the guard. Returns its call.
Index fold_guard(const FoldContext& step);

void fold_mark(const FoldContext& step, Index call);

}  // namespace aftertrace::session
