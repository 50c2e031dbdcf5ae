#pragma once

#include "call/dialogue.h"
#include "library/bodies.h"

namespace aftertrace::queries {

/// The todos, plan or questions of a call. Its kind is None for any other call.
call::Dialogue dialogue_of(const session::Session& session, const library::Bodies& bodies, session::Index call);

/// What the person said on refusing a call; empty if they said nothing.
std::string feedback_on(const session::Session& session, const library::Bodies& bodies, session::Index call);

}  // namespace aftertrace::queries
