#pragma once

#include <string>

#include "base/result.h"

namespace aftertrace::cli {

/// Replays the bundled example through the real hook, as yesterday afternoon, and returns the store that holds it: a
/// new scratch one, or `store` if that is given. Its project is a real folder among the temporary files, so that
/// changes can be undone. The user's own store and settings are not touched.
Result<std::string> record_example(const std::string& store);

}  // namespace aftertrace::cli
