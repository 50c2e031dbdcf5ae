#pragma once

#include <cstdint>
#include <vector>

#include "analysis/origin.h"
#include "analysis/path_pattern.h"
#include "analysis/summary.h"

namespace aftertrace::analysis {

/// Whether a touch is known to have happened.
enum class Attempt : std::uint8_t { Done, Unknown, Failed, Denied, Cancelled, Blocked };
constexpr auto enum_names(Attempt) {
    return names("done", "unknown", "failed", "denied", "cancelled", "blocked");
}

/// What was observed or reported counts for more than the call's outcome: a command can change a file, then fail.
Attempt attempt_of(const Review& review, const Touch& touch);

/// Libraries, locales and the like, which `run` saw a process load.
bool is_noise(const Review& review, const Touch& touch);

struct FileTouch {
    Origin origin;
    Touch touch;
    Attempt attempt = Attempt::Done;
    PathMatch match = PathMatch::Direct;
    bool noise = false;
};

struct FileHistory {
    std::vector<FileTouch> touches;      ///< oldest first
    std::uint64_t unknown_commands = 0;  ///< commands in the range whose effect on files cannot be told
    std::uint64_t folded = 0;            ///< touches left out as noise

    /// Adds another session's. Call sort() after the last.
    void merge(FileHistory other);
    void sort();
};

/// One session's part in the history of a path. It leaves out what belongs to another session, and includes noise.
FileHistory touches_matching(const Review& review, const PathPattern& pattern, const Scope& scope = {});

enum class Noise : std::uint8_t { Fold, Keep };

/// All that one session touched itself.
FileHistory touches_of(const Review& review, Noise noise = Noise::Fold);

}  // namespace aftertrace::analysis
