#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "queries/changes.h"
#include "queries/questions.h"

namespace aftertrace::queries {

struct LastTest {
    analysis::Origin origin;
    std::optional<bool> passed;  ///< by its output; nothing when that does not tell
    std::string evidence;        ///< the line of output that tells
    bool stale = false;          ///< files changed after it
};

/// A session as one would read it the morning after.
struct Review {
    analysis::Summary summary;
    std::vector<std::string> prompts;  ///< its own, whole
    SessionChanges changes;            ///< the net change, the branch and the commits
    std::optional<LastTest> last_test;
    std::string final_reply;
    std::vector<analysis::FindingRow> findings;  ///< the open ones, gravest first
    std::vector<analysis::SecretFlow> secrets;   ///< the open ones
};

/// Cheap enough to call on every update of a live session.
std::optional<LastTest> last_test(const analysis::AnalyzedSession& analyzed);

/// It tells nothing of what other sessions did with its secrets, so it can be handed on.
Result<Review> review_of(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed);

/// Its id. It looks through a run, and past sessions that were only opened.
std::optional<std::string> latest_worked_session(const library::Snapshot& snapshot, const analysis::Scope& scope);

/// Worst first. Sessions in which nothing happened are left out, unless the selection names them.
Answer<std::vector<Review>> review(const library::Snapshot& snapshot, const Selection& selection,
                                   const Progress& progress = {});

}  // namespace aftertrace::queries
