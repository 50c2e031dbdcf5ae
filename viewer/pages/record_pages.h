#pragma once

#include "live/snapshots.h"
#include "pages/page.h"
#include "queries/call_detail.h"

namespace aftertrace::viewer {

enum class Form : std::uint8_t { Readable, Raw };

/// The detail of a call, a prompt, a message, a mark or a process. It reads the log, so call it on a worker.
Page record_page(const OpenSessions& sessions, const Focus& target, Form form);

}  // namespace aftertrace::viewer
