#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clients/client.h"

namespace aftertrace::rules {

/// Something that a call does, and that bears on how a later one is judged.
struct Change {
    enum class Kind : std::uint8_t {
        MadeFolder,    ///< by a command that fails if the folder is there already
        FilledFolder,  ///< something older was moved to the path
        Staged,        ///< the path was added to git
        Unstaged,      ///< what lies at or under the path was taken out of git's index
        Committed,
        Amended,
        Rewound,  ///< the branch was set back, so its latest commits are not pushed
        Pushed,
    };
    Kind kind = Kind::MadeFolder;
    std::string path;
    bool forced = false;     ///< of Staged: with what git is told to ignore
    bool sensitive = false;  ///< of Staged
};

/// A file or folder that was added to git, and that the next push would send.
struct StagedPath {
    enum class State : std::uint8_t {
        Staged,
        Committed,
        Removed,  ///< from the index, while a commit still has it
    };
    std::string path;
    bool forced = false;
    bool sensitive = false;
    State state = State::Staged;
};

/// What the rules remember of a session's earlier calls. Its size is bounded: the oldest entries go first.
struct SessionMemory {
    struct Awaited {
        std::string call;
        std::vector<Change> changes;
    };

    std::vector<Awaited> awaited_calls;
    std::vector<std::string> own_folders;
    std::vector<StagedPath> staged;

    /// Holds a call's changes until its result says whether they happened.
    void expect(std::string_view call, std::vector<Change> changes);
    bool awaits(std::string_view call) const;
    bool awaits_any() const { return !awaited_calls.empty(); }
    /// For a call that ran.
    void settle(std::string_view call, bool succeeded, std::string_view output);

    void apply(const Change& change);

    /// Whether the path lies in a folder that holds only what the session put there.
    bool made(std::string_view path) const;
};

/// What a result record's body says that its call printed, with its error.
std::string printed_by(const clients::Client& client, std::string_view tool, const json::Value& body);

}  // namespace aftertrace::rules
