#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "history/attribution.h"

namespace aftertrace::history {

inline constexpr const char* kProjectsFolder = "projects";

/// The folder that a look covers for a call made in `cwd`, as the session spells it: the working tree, or else the
/// folder that the client calls the project, or else `cwd`. Empty if those are all too wide, as the home folder is.
std::string project_root(const std::string& cwd, const std::string& client_project, const std::string& home);

std::string snapshot_name(const Blobs& blobs, const std::string& root);

/// One project's snapshot, locked. Looks take turns, so each change is found once.
class Project {
public:
    static Result<Project> lock(Keeper& keeper, Millis deadline);

    struct Looked {
        bool is_whole = false;  ///< in time, and so every change since the last look was found
        std::string branch;
    };
    /// Looks, and hands what it finds to the calls that are open here.
    Looked look(const OpenCalls& calls, const TreeLookOptions& options, std::string_view closing);

    /// `path` goes through no symlink.
    bool covers(std::string_view path) const;

private:
    Project(Keeper& keeper, Directory folder, std::string name, Fd lock_file, FileLock lock);
    GitEvents git_events(const GitRepository& repository, TreeLook& look, bool is_wanted, Millis deadline);

    Keeper* keeper_;
    Directory folder_;
    std::string name_;
    Fd lock_file_;
    FileLock lock_;
    Snapshot snapshot_;
};

}  // namespace aftertrace::history
