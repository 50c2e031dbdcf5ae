#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "call/response.h"
#include "session/outcome.h"
#include "session/session.h"

namespace aftertrace::session {

/// Where a call's input was taken from, weakest first. A better source replaces it.
enum class InputSource : std::uint8_t { None, Repeat, Transcript, Correction, HookResult, Hook };

/// What the fold keeps about a call until no more records can come.
struct CallMemory {
    CallEvidence evidence;
    std::uint64_t subject_digest = 0;  ///< of what Call::input does
    std::uint32_t input_secrets = 0;
    InputSource input_source = InputSource::None;
    bool output_is_repeat = false;
    bool rewritten = false;  ///< the transcript says so
};

/// Work that runs on after its call's result.
struct Task {
    Index call = kNone;
    Report end;
};

/// A request for permission names no call, and may be read before it.
struct EarlyRequest {
    std::string tool;
    std::uint64_t subject_digest = 0;
    Millis time = 0;
};

/// Enough of a mark to know it when it is recorded again.
struct MarkMemory {
    std::uint64_t digest = 0;  ///< of its body
    bool live = false;
    bool paired = false;  ///< both a hook and the transcript have told of it
};

/// A call that only one of hook and transcript has told of so far, and that no id will join to the other.
struct UnpairedCall {
    std::uint64_t input_digest = 0;
    Index call = kNone;
};

/// What the fold must remember between records, beside the session itself.
struct FoldMemory {
    IdIndex lines;  ///< the transcript lines taken so far
    IdIndex agents;
    IdIndex task_ids;
    IdIndex mark_keys;
    SharedVector<CallMemory> calls;  ///< parallel to Session::calls
    SharedVector<MarkMemory> marks;  ///< parallel to Session::marks
    SharedVector<Task> tasks;
    std::vector<EarlyRequest> early_requests;
    std::vector<Index> unpaired_prompts;  ///< seen by only one of hook and transcript so far
    std::vector<UnpairedCall> unpaired_calls;
    std::vector<Index> calls_without_id;  ///< calls whose ids were made up
    Index last_user_call = kNone;
    Millis state_time = 0;  ///< of the record that set Session::ended and Session::waiting
    Millis cwd_time = 0;
    Millis workspace_time = 0;
    Millis branch_time = 0;
    Millis name_time = 0;
    bool named_by_owner = false;
};

/// What a record added. A record that repeats an earlier one adds nothing.
struct FoldResult {
    Index call = kNone;
    std::optional<call::Request> request;    ///< if the record gave the call its input
    std::optional<call::Response> response;  ///< if it gave the call its output
    bool replaces_input = false;             ///< what was made of the call's earlier input no longer holds
    bool message = false;                    ///< a text that belongs to no call
    bool context = false;                    ///< a file or other text that the model was shown outside any call
};

/// Takes one more record into the session. Records may repeat each other and come in any order.
FoldResult fold(Session& session, FoldMemory& memory, const record::Record& record, const RecordRef& where);

/// Adds what follows from records that are absent, so it is for a copy that takes no more of them: the marks on what a
/// fork copied, and gaps for each subagent whose work is missing and for lines that could not be read.
void finish(Session& session);

}  // namespace aftertrace::session
