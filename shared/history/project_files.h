#pragma once

#include <string>

#include "history/undo_plan.h"

// Reading and writing the files that an undo is about. No symlink is followed, at any depth.
namespace aftertrace::history {

/// A symlink among its folders is an error whose code is ELOOP.
Result<FileState> read_state(const std::string& path);

/// Atomic. Fails, and changes nothing, unless `expected` is what is there. Makes the folders above it.
Status replace_state(const std::string& path, const FileState& expected, const FileState& wanted);

}  // namespace aftertrace::history
