#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/directory.h"

namespace aftertrace::store {

/// How far the store has been scrubbed of the secrets of one generation. The sweep goes round the sorted names of
/// what the store holds. A new secret does not send it back to the start, or the last names might never be reached:
/// it goes on, and once more round to where it then was.
struct Sweep {
    std::uint64_t generation = 0;
    bool done = true;
    std::string next;               ///< the name to go on at
    std::uint64_t offset = 0;       ///< how much of that log is clean
    bool wraps = false;             ///< after the last name comes the first
    std::string stop;               ///< the name before which the last round ends; empty for a whole round
    std::vector<std::string> left;  ///< what could not be scrubbed
    Millis retry_at = 0;            ///< when to try those again
    std::set<std::string> hidden;   ///< the sessions that keep a written password, which readers must go on hiding

    /// Brought up to the present generation. A file that is missing or damaged means that all is still to do.
    static Sweep read(const Directory& root);
    Status write(const Directory& root) const;

    /// For when the store may hold a known secret again, though none is new.
    static Status start_again(const Directory& root);

    /// Whether it is certain that the session's log holds no known secret.
    bool has_cleaned(const std::string& session) const;
};

}  // namespace aftertrace::store
