#pragma once

#include "live/snapshots.h"
#include "pages/page.h"
#include "queries/call_detail.h"

namespace aftertrace::viewer {

enum class Form : std::uint8_t { Readable, Raw };

/// The detail of a call, a prompt, a message, a mark or a process. It reads the log, so call it on a worker.
Page record_page(const OpenSessions& sessions, const Focus& target, Form form);

/// What the agent said before a call, under the heading "Why". Nothing if it said nothing.
void add_reason(Page& page, const std::string& session, const queries::Quote& reason);

}  // namespace aftertrace::viewer
