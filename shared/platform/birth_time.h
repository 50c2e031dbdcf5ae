#pragma once

#include <optional>
#include <string>

#include "base/clock.h"

namespace aftertrace::platform {

/// When a file or folder was made. Nothing if it is not there, or its file system does not say.
std::optional<Millis> birth_time(const std::string& path);

}  // namespace aftertrace::platform
