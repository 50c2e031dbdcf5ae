#pragma once

#include "analysis/analyzed_session.h"
#include "library/bodies.h"
#include "queries/changes.h"

namespace aftertrace::queries {

/// Adds the commits of calls that no hook looked at, from what git printed, and a note of those that printed nothing.
void add_reported_commits(const session::Session& session, const library::Bodies& bodies, SessionChanges& changes);

}  // namespace aftertrace::queries
