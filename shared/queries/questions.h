#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/secret_flows.h"
#include "analysis/touches.h"
#include "base/parallel.h"
#include "library/snapshot.h"

// Answers across sessions, worked out on all cores from the library's last refresh. Nothing is counted twice: not a
// fork's inherited calls, nor what a run shares with the agent's session inside it.
namespace aftertrace::queries {

template <class T>
struct Answer {
    T value;
    std::vector<std::string> problems;  ///< sessions that could not be read, and why
    bool cancelled = false;
};

/// Which sessions to ask.
struct Selection {
    analysis::Scope scope;
    std::vector<std::string> sessions;  ///< whole ids; empty for all

    bool is_one_session() const { return sessions.size() == 1; }
};

enum class Diffs : std::uint8_t { Without, With };

Answer<analysis::FileHistory> file_history(const library::Snapshot& snapshot, const analysis::PathPattern& pattern,
                                           const Selection& selection, const Progress& progress = {},
                                           Diffs diffs = Diffs::Without);

/// The secrets that turned up in the selection, each with its whole history. Only transcripts that still exist are
/// named.
Answer<std::vector<analysis::SecretFlow>> secret_flows(const library::Snapshot& snapshot, const Selection& selection,
                                                       const Progress& progress = {});

}  // namespace aftertrace::queries
