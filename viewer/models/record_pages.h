#pragma once

#include "analysis/diff.h"
#include "live/auditor.h"
#include "models/page.h"

// The detail of something inside the selected sessions. These read the log, so they run on a worker.
namespace aftertrace::viewer {

enum class Form : std::uint8_t { Readable, Raw };

/// For a call, a prompt, a message, a mark or a process.
Page record_page(const Opened& opened, const Focus& target, Form form);

/// For the sessions themselves. `audit` may be null.
Page sessions_page(const Opened& opened, const Catalog& catalog, const Focus& target, const Auditor::Audit* audit);

void add_diff(Page& page, const analysis::FileDiff& diff, std::size_t max_lines);

/// The shell command that carries a session on; empty for a run.
std::string resume_command(const session::Session& session);

}  // namespace aftertrace::viewer
