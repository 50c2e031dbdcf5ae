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
        StagedSecret,  ///< a sensitive file was added to git
        Unstaged,
        Pushed,
    };

    Kind kind = Kind::MadeFolder;
    std::string path;
};

/// What the rules remember of a session's earlier calls. Its size is bounded: the oldest entries go first.
struct SessionMemory {
    struct Awaited {
        std::string call;
        std::vector<Change> changes;
    };

    std::vector<Awaited> awaited_calls;
    std::vector<std::string> own_folders;
    std::vector<std::string> staged_secrets;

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
