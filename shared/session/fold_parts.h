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

/// False if a record of this kind was taken from the same transcript line before. `part` tells apart several.
bool is_new_line(const FoldContext& step, std::string_view part = "");

/// Equal for equal values, whatever the order of their members.
std::uint64_t digest_of(const json::Value& value);

/// Equal for requests that do the same, though a client adds defaults to an input and drops helper members.
std::uint64_t subject_digest(const call::Request& request);

/// Gives `added.call` the record's input, if it has one that is better than the one before.
void take_input(const FoldContext& step, bool is_repeat, FoldResult& added);

/// For a call under a new id: the same one from the other source, found by the record's `input_digest`; or kNone.
Index take_twin_of_call(const FoldContext& step);
/// Lets the other source find this new call, if its record has an `input_digest`.
void await_twin_of_call(const FoldContext& step, Index call);

/// For a call, its start, a result or a permission request.
FoldResult fold_call(const FoldContext& step);

/// For what file history saw. Returns its call.
Index fold_changes(const FoldContext& step);

/// For a hold or a decision of the guard. Returns its call.
Index fold_guard(const FoldContext& step);

/// Gives a background task's outcome to the call that started it.
void end_task(const FoldContext& step, std::string_view task, Outcome outcome);

/// For a prompt, a message or thinking. Returns whether it was new.
bool fold_message(const FoldContext& step);

/// Returns whether it was new.
bool fold_mark(const FoldContext& step, Index call);

void fold_response(const FoldContext& step);
void fold_running_total(const FoldContext& step);

}  // namespace aftertrace::session
