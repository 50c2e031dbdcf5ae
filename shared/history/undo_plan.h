#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/environment.h"
#include "base/result.h"
#include "history/version.h"

namespace aftertrace::history {

enum class UndoResult : std::uint8_t { Restored, Merged, Removed, Partial, Conflict, Unavailable };
constexpr auto enum_names(UndoResult) {
    return names("restored", "merged", "removed", "partial", "conflict", "unavailable");
}
constexpr bool is_whole(UndoResult result) {
    return result < UndoResult::Partial;
}

/// A symlink's permissions mean nothing.
inline constexpr std::uint32_t kLinkMode = S_IFLNK | 0777;

/// What is at a path. The bytes are not redacted, so they are for the file alone: never show or store them.
struct FileState {
    std::uint32_t mode = 0;  ///< with the file type's bits; 0 when nothing is there
    std::string bytes;       ///< a file's content, or a symlink's target

    bool has_content() const { return mode != 0 && !S_ISDIR(mode); }
    bool operator==(const FileState&) const = default;
};

struct UndoStep {
    std::string path;  ///< absolute
    UndoResult result = UndoResult::Restored;
    std::string reason;
    bool writes = false;     ///< false when the file is left alone, or is right already
    bool is_folder = false;  ///< folders come and go with their files, and are not listed
    /// What it replaces cannot be saved, and lives on only in files that other steps write. So it waits for them.
    bool goes_last = false;
    FileState present;  ///< what planning found, and writing checks again
    FileState wanted;
    GitId present_in_git;
};

struct UndoPlan {
    std::string session;
    std::string root;                ///< the project's top folder
    std::vector<UndoStep> steps;     ///< by path
    std::vector<std::string> notes;  ///< where the record ends, a sentence each
    std::string redoes;              ///< for a redo, the saved undo that it takes back
};

/// The plan that takes back the last undo that has not been redone.
Result<UndoPlan> plan_redo(const Locations& locations);

/// Saves what it will replace, and then writes. A step whose file has changed since planning becomes a conflict.
/// The caller must refuse this from inside an agent.
Status carry_out(const Locations& locations, UndoPlan& plan);

/// Writes a plan of copies under `folder`, and replaces nothing there. Each step's path becomes its copy's.
Status write_copies(const std::string& folder, UndoPlan& plan);

}  // namespace aftertrace::history
