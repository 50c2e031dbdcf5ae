#pragma once

#include <functional>
#include <vector>

#include "history/change.h"
#include "history/keeper.h"
#include "history/snapshot.h"

namespace aftertrace::history {

struct FoundChange {
    Change change;
    std::int64_t changed_ns = 0;  ///< of the file; if it is gone, of the folder that lost it
};

struct TreeLook {
    std::vector<FoundChange> found;
    bool complete = true;  ///< every folder was reached, and every changed file read, in time
    bool is_first = false;
    bool must_save = false;
};

struct TreeLookOptions {
    Millis deadline = 0;
    /// Before a call, files that nothing has changed yet are copied too, those that it names first.
    std::function<bool(std::string_view path)> is_named;
};

/// Brings the snapshot up to date with the keeper's root, and says what has changed since it was made.
TreeLook look_at_tree(Snapshot& snapshot, Keeper& keeper, const TreeLookOptions& options);

}  // namespace aftertrace::history
