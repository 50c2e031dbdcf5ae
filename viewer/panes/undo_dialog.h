#pragma once

#include <optional>

#include "live/state.h"
#include "queries/changes.h"

class QWidget;

namespace aftertrace::viewer {

/// Shows the plan for taking changes back, and carries it out if the person agrees. Without a scope, the plan takes
/// back the last undo. The dialog deletes itself when it closes.
void open_undo(State& state, const std::optional<queries::ChangeScope>& scope, QWidget* window);

}  // namespace aftertrace::viewer
