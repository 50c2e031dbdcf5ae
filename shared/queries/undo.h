#pragma once

#include <string>

#include "history/undo_plan.h"
#include "queries/changes.h"

// Planning changes nothing. history::carry_out() does, and history::write_copies() serves `--to`.
namespace aftertrace::queries {

/// Takes the changes back from the files as they are now. A change that may be someone else's is taken back only when
/// the scope names its path.
Result<history::UndoPlan> plan_undo(const library::Snapshot& snapshot, const ChangeScope& scope);

/// The files as they were before the changes, whatever has become of them since.
Result<history::UndoPlan> plan_copies(const library::Snapshot& snapshot, const ChangeScope& scope);

}  // namespace aftertrace::queries
