#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "call/response.h"
#include "session/session.h"

namespace aftertrace::session {

/// What the fold must remember between records, beside the session itself.
struct FoldMemory {
    IdIndex messages;  ///< prompts and messages, by the id of their transcript line
    IdIndex agents;
    std::vector<Index> unpaired_prompts;  ///< seen by only one of hook and transcript so far
    std::vector<Index> calls_without_id;  ///< calls whose ids were made up
    Index bad_lines_mark = kNone;
};

/// What a record added. A record that repeats an earlier one adds nothing.
struct FoldResult {
    Index call = kNone;
    std::optional<call::Request> request;    ///< if the record gave the call its input
    std::optional<call::Response> response;  ///< if it gave the call its output
    bool message = false;
};

/// Takes one more record into the session. Records may repeat each other and come in any order.
FoldResult fold(Session& session, FoldMemory& memory, const record::Record& record, const RecordRef& where);

/// Marks what a fork copied: whatever no hook saw, up to Session::inherited_until.
void mark_inherited(Session& session);

}  // namespace aftertrace::session
