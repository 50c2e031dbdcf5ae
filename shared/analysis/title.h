#pragma once

#include <string>

#include "session/session.h"

namespace aftertrace::analysis {

/// The earliest prompt that the session did not inherit; null if there is none.
const session::Message* first_own_prompt(const session::Session& session);

/// The name that it was given, else its first prompt that says what it is about, or the command of a run.
const std::string& title_of(const session::Session& session);

}  // namespace aftertrace::analysis
