#pragma once

#include "history/reader.h"
#include "history/undo_plan.h"

namespace aftertrace::history {

enum class UndoTarget : std::uint8_t {
    Project,  ///< the files as they are now
    Copies,   ///< the files as the edits left them
};

/// Reads the files, and changes nothing.
std::vector<UndoStep> plan_steps(FileEdits files, const std::string& root, Reader& reader, UndoTarget target);

}  // namespace aftertrace::history
