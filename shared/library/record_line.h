#pragma once

#include <string>

#include "base/result.h"
#include "session/session.h"

namespace aftertrace::library {

/// A record's line in the log, even if a scrub has moved it since the session was loaded.
Result<std::string> read_record_line(int log, const session::RecordRef& where);

}  // namespace aftertrace::library
