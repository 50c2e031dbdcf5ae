#include "queries/undo.h"

#include "history/undo_planner.h"
#include "queries/session_edits.h"

namespace aftertrace::queries {
namespace {

Result<history::UndoPlan> plan_for(const library::Snapshot& snapshot, const ChangeScope& scope,
                                   history::UndoTarget target) {
    ASSIGN_OR_RETURN(SessionEdits edits, edits_in(snapshot, scope));
    ASSIGN_OR_RETURN(history::Reader reader, history::Reader::open(snapshot.locations()));
    std::erase_if(edits.files, [&scope](const auto& file) { return !is_in_scope(scope, file.first); });
    return history::UndoPlan{.session = scope.session,
                             .root = edits.root,
                             .steps = history::plan_steps(std::move(edits.files), edits.root, reader, target),
                             .notes = std::move(edits.notes)};
}

}  // namespace

Result<history::UndoPlan> plan_undo(const library::Snapshot& snapshot, const ChangeScope& scope) {
    return plan_for(snapshot, scope, history::UndoTarget::Project);
}

Result<history::UndoPlan> plan_copies(const library::Snapshot& snapshot, const ChangeScope& scope) {
    return plan_for(snapshot, scope, history::UndoTarget::Copies);
}

}  // namespace aftertrace::queries
