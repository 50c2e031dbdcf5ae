#pragma once

#include "base/result.h"
#include "recorder/options.h"

namespace aftertrace::recorder {

/// Starts the tracer in a session of its own, and then becomes the command. Since the shell is thus the command's real
/// parent, signals, job control and the exit status need no relaying. Returns only if the command could not start.
Result<int> launch(const Options& options);

}  // namespace aftertrace::recorder
