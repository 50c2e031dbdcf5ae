#pragma once

#include "live/auditor.h"
#include "pages/page.h"

namespace aftertrace::viewer {

/// The detail of the selected sessions themselves, or of the one that `target` names. `audit` may be null.
Page sessions_page(const OpenSessions& sessions, const Catalog& catalog, const Focus& target,
                   const Auditor::Audit* audit);

/// The shell command that carries a session on; empty for a run, and for an agent that is not known.
std::string resume_command(const session::Session& session);

}  // namespace aftertrace::viewer
