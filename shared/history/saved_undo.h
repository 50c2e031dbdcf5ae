#pragma once

#include <string>
#include <vector>

#include "history/blobs.h"
#include "history/change.h"

namespace aftertrace::history {

/// What an undo replaced, and with what. It is on the disk before any file is written.
struct SavedUndo {
    std::string name;  ///< sorts by time
    std::string session;
    std::string root;
    std::vector<Change> changes;
};

Status save_undo(const Blobs& blobs, const SavedUndo& undo);
/// Oldest first.
std::vector<SavedUndo> saved_undos(const Blobs& blobs);
Status forget_undo(const Blobs& blobs, const std::string& name);

}  // namespace aftertrace::history
