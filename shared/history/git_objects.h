#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/directory.h"
#include "history/git_repository.h"

namespace aftertrace::history {

/// A file that differs between two commits.
struct TreeChange {
    std::string path;  ///< absolute
    Version before;
    Version after;
};

/// Asks git about a repository's objects. Git runs in an empty repository of ours that borrows them, so it reads none
/// of the project's configuration or attributes, runs no filter or hook, and has no remote to fetch from.
class GitObjects {
public:
    static Result<GitObjects> open(const Directory& history, const GitRepository& repository, Millis timeout);

    /// Each name is an id, or COMMIT:PATH. Nothing for one that is no file there.
    Result<std::vector<std::optional<std::string>>> read(std::span<const std::string> names) const;
    /// The versions' sizes are unknown, and left 0.
    Result<std::vector<TreeChange>> changes_between(const GitId& from, const GitId& to) const;
    Result<bool> is_reachable(const GitId& commit, std::span<const GitId> tips) const;

private:
    GitObjects() = default;
    Result<std::string> run(std::vector<std::string> words, std::string_view input) const;

    std::string program_;
    std::string top_;
    std::vector<std::string> environment_;
    Millis timeout_ = 0;
};

}  // namespace aftertrace::history
