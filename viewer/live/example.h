#pragma once

#include <string>

#include "base/result.h"

namespace aftertrace::viewer {

/// Has `aftertrace demo` record the example, and returns its store. Call it on a worker.
Result<std::string> record_example();

}  // namespace aftertrace::viewer
