#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/repository.h"
#include "history/version.h"

// Git's own files, read directly: running git in a repository would run what that repository configures.
namespace aftertrace::history {

struct ReflogEntry {
    GitId from;
    GitId to;
    std::string message;
};

struct GitRepository : Repository {
    /// The one whose working tree starts at `folder`.
    static std::optional<GitRepository> at(const std::string& folder);
    /// The nearest at or above `folder`, which need not exist.
    static std::optional<GitRepository> around(std::string_view folder);

    bool is_linked_worktree() const { return own_folder != common; }
    /// How many bytes an object's name has.
    std::uint8_t id_size() const;

    GitId head() const;
    /// Nothing when refs are kept in a way that is not read here.
    std::optional<std::vector<GitId>> remote_tips() const;

    std::uint64_t reflog_size() const;
    /// What HEAD's reflog has gained between two of its sizes.
    std::vector<ReflogEntry> reflog_between(std::uint64_t begin, std::uint64_t end) const;
};

}  // namespace aftertrace::history
