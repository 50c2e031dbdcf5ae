#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "history/version.h"

// What a `changes` record holds. docs/format.md describes its JSON.
namespace aftertrace::history {

struct Change {
    std::string path;  ///< absolute, and through no symlink
    Version before;
    Version after;
    Millis time = 0;         ///< of the look that found it
    std::string doubt;       ///< who else may have made it; empty when it is the call's for certain
    std::string moved_from;  ///< a path that lost this very content in the same call
    bool lost = false;       ///< `before` was uncommitted work, and cannot be brought back
};

struct Commit {
    std::string hash;
    std::string subject;
};

/// A branch switch, pull, rebase or reset. The files that it changed are not listed one by one.
struct Move {
    std::string from;
    std::string to;
    std::string what;  ///< in git's words
    std::uint64_t files = 0;
};

/// What was seen of one call. A call with many changes has several.
struct Observation {
    std::string root;     ///< the project's top folder, through no symlink
    std::string seen_as;  ///< how the session spells it, if differently
    std::string branch;
    Millis call_time = 0;  ///< of the call's record, which is how a call without an id is found
    bool whole = false;    ///< the whole project was looked at before and after
    std::vector<Change> changes;
    std::vector<std::string> unchanged;  ///< what the call's text would have changed, and did not
    std::vector<Commit> commits;
    std::vector<Move> moves;

    /// A path as the session would write it.
    std::string as_seen(const std::string& path) const;
};

/// JSON cannot hold a name that is not UTF-8, so that becomes {"hex": …}.
json::Value path_json(std::string_view path);
std::string path_from(const json::Value& value);

json::Value change_json(const Change& change, std::string_view root);
Change change_from(const json::Value& value, std::string_view root);

/// As many bodies as it takes for each to fit in a record.
std::vector<json::Value> record_bodies(const Observation& observation);
Observation observation_from(const json::Value& body);

json::Value commit_json(const Commit& commit);
json::Value move_json(const Move& move);
Commit commit_from(const json::Value& value);
Move move_from(const json::Value& value);

}  // namespace aftertrace::history
