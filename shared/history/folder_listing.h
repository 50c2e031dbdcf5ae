#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "history/file_status.h"
#include "history/snapshot.h"

// The part of a look that only asks the kernel, and so runs on several threads.
namespace aftertrace::history {

/// Which files deserve another look although they have not changed.
struct Revisits {
    bool unread = false;
    bool unkept = false;  ///< git's index has changed, so git may have them now
    bool blobs = false;   ///< some blobs were dropped

    bool wants(const Version& version) const;
};

struct ListedFile {
    std::string name;
    FileStatus status;
};

struct FolderListing {
    enum class State : std::uint8_t { Same, Differs, Unreadable, Late };
    State state = State::Same;
    FileStatus status;
    std::vector<ListedFile> files;        ///< sorted by name; only if it differs
    std::vector<std::string> subfolders;  ///< those to enter; only if it is the same
};

/// `known` may be null. A folder whose own status is as it was is not listed again.
FolderListing list_folder(int root, const std::string& path, const SnapshotFolder* known, const Revisits& revisits,
                          Millis deadline);

}  // namespace aftertrace::history
