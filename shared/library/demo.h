#pragma once

#include <string>

#include "base/result.h"

namespace aftertrace::library {

/// Replays the bundled three-session example through the real hook, and returns the store that holds it: a new
/// scratch one, or `store` if that is given. The user's own store and settings are not touched.
Result<std::string> record_demo(const std::string& store = "");

}  // namespace aftertrace::library
