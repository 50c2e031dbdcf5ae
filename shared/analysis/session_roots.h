#pragma once

#include "effects/effects.h"
#include "session/session.h"

namespace aftertrace::analysis {

/// The folders by which a session's paths are judged. A store may be read by another user or on another machine, so
/// the reader's own count only where the record tells nothing.
effects::Roots roots_of_session(const session::Session& session, const effects::Roots& reader);

}  // namespace aftertrace::analysis
