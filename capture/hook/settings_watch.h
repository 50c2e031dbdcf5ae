#pragma once

#include "hook/event.h"

namespace aftertrace::hook {

/// Records the sandbox and permission settings in force, if they differ from the session's last.
/// It never reads the session's log, so its cost does not grow with the session.
void record_settings(Event& event);

}  // namespace aftertrace::hook
