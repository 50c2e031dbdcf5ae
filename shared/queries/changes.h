#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "call/diff.h"
#include "library/snapshot.h"

// What sessions did to files, from their history or, failing that, from what their client reported.
// All text here is redacted. These read blobs and may run git, so keep them off a window's thread.
namespace aftertrace::queries {

/// Whose changes, and to what.
struct ChangeScope {
    std::string session;                   ///< a whole id
    session::Index call = session::kNone;  ///< kNone for all of its calls
    std::string path;                      ///< an absolute file or folder; empty for all
    Millis since = 0;                      ///< with `until`: only the calls that began in that time
    Millis until = INT64_MAX;              ///< exclusive
};

/// The net change to one file, without what anyone else did to it in between.
struct ChangedFile {
    std::string path;  ///< absolute
    std::string renamed_from;
    effects::Action action = effects::Action::Modified;
    std::uint64_t added = 0;
    std::uint64_t removed = 0;
    std::uint32_t old_mode = 0;  ///< with the file type's bits; 0 when absent or unknown
    std::uint32_t new_mode = 0;
    std::vector<call::Hunk> hunks;
    /// Parallel to `hunks`: the calls that added or removed its lines, in order.
    std::vector<std::vector<session::Index>> hunk_calls;
    std::vector<session::Index> calls;  ///< all that changed the file, in order
    bool is_patch = false;              ///< the hunks apply to the file; otherwise they are only to be read
    bool observed = false;              ///< history saw every change; otherwise the client reported some
    bool recoverable = false;           ///< the earlier content can still be had
    std::optional<bool> committed;      ///< the session's last content is in a commit; nothing when unknown
    std::string note;                   ///< why there are no hunks, or what they leave out
};

struct MadeCommit {
    std::string hash;
    std::string subject;
    session::Index call = session::kNone;
    std::optional<bool> pushed;  ///< a remote-tracking branch holds it; nothing when the repository cannot say
};

struct SessionChanges {
    std::string root;                ///< the project's top folder, which a patch's paths start from
    std::string branch;              ///< the last that a look saw; empty when unknown or detached
    std::vector<ChangedFile> files;  ///< by path
    std::vector<MadeCommit> commits;
    std::vector<std::string> notes;  ///< where the record ends, a sentence each
};

Result<SessionChanges> changes_of(const library::Snapshot& snapshot, const ChangeScope& scope);

}  // namespace aftertrace::queries
