#pragma once

#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/result.h"

namespace aftertrace::report {

/// Writes a report or a bundle so that only its owner can read it. It refuses a path inside the store.
Status save_export(const std::string& path, std::string_view content, const Locations& locations);

}  // namespace aftertrace::report
