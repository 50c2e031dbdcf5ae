#pragma once

#include <cstdint>
#include <vector>

#include "analysis/origin.h"
#include "analysis/path_pattern.h"
#include "analysis/summary.h"
#include "call/diff.h"

namespace aftertrace::analysis {

/// Whether a touch is known to have happened.
enum class Attempt : std::uint8_t { Done, Unknown, Failed, Denied, Cancelled, Blocked };
constexpr auto enum_names(Attempt) {
    return names("done", "unknown", "failed", "denied", "cancelled", "blocked");
}

/// What was observed or reported counts for more than the call's outcome: a command can change a file, then fail.
Attempt attempt_of(const AnalyzedSession& analyzed, const Touch& touch);

/// Libraries, locales and the like, which `run` saw a process load.
bool is_noise(const AnalyzedSession& analyzed, const Touch& touch);

/// How many of the session's own commands in the range have an effect on files that cannot be told.
std::uint64_t unknown_commands_in(const AnalyzedSession& analyzed, const Scope& scope);

struct FileTouch : Touch {
    Origin origin;
    Attempt attempt = Attempt::Done;
    PathMatch match = PathMatch::Direct;
    bool noise = false;
    std::vector<call::FileDiff> diffs;  ///< only where they were asked for
};

FileTouch file_touch(const AnalyzedSession& analyzed, const Touch& touch, PathMatch match = PathMatch::Direct);

struct FileHistory {
    std::vector<FileTouch> touches;      ///< oldest first
    std::uint64_t unknown_commands = 0;  ///< commands in the range whose effect on files cannot be told
    std::uint64_t folded = 0;            ///< touches left out as noise
    /// Touches of whole folders and globs, which belong here only if some session shows a matching file within them.
    std::vector<FileTouch> undecided;

    void drop_reads();
    void merge(FileHistory other);
    /// After the last merge: settles what is undecided, and sorts.
    void finish(const PathPattern& pattern);
};

/// One session's part in the history of a path, noise included, still to be finished.
FileHistory touches_matching(const AnalyzedSession& analyzed, const PathPattern& pattern, const Scope& scope = {},
                             bool single_session = false);

enum class Noise : std::uint8_t { Fold, Keep };

/// All that one session touched itself.
FileHistory touches_of(const AnalyzedSession& analyzed, Noise noise = Noise::Fold);

}  // namespace aftertrace::analysis
