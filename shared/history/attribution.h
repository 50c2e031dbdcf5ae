#pragma once

#include <span>
#include <vector>

#include "history/git_events.h"
#include "history/open_calls.h"

// Whose change it is.
namespace aftertrace::history {

/// Shares what a look found among the calls that were open in the project, which come oldest first. What none of them
/// can have done is the person's. The result is parallel to `calls`. `closing` is the file of the one that has ended.
std::vector<CallNews> share_out(std::span<const FoundChange> found, const GitEvents& events,
                                std::span<const OpenCall> calls, std::string_view closing, const crypto::Key& key);

/// How a call came to its end.
struct Ending {
    bool finished = true;         ///< false if no hook said that it ran to an end
    std::int64_t started_ns = 0;  ///< when it really began, after any wait for permission; 0 if unknown
    bool failed = false;
};

/// A call's own changes from its news and its named files: without what other calls' edits explain, and by path.
std::vector<Change> settle_changes(const OpenCall& call, CallNews news, std::vector<Change> named, const Ending& ending,
                                   const crypto::Key& key);

}  // namespace aftertrace::history
