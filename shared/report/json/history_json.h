#pragma once

#include "history/undo_plan.h"
#include "json/value.h"
#include "queries/blame.h"
#include "queries/changes.h"

namespace aftertrace::report {

json::Value changes_json(const queries::SessionChanges& changes, const session::Session& session);

/// `number` counts from 1. The prompt and the agent's words come only with `why`.
json::Value blame_line_json(const queries::Blame& blame, std::size_t number, bool why);

json::Value undo_json(const history::UndoPlan& plan, bool carried_out);

}  // namespace aftertrace::report
