#pragma once

#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/result.h"

namespace aftertrace::report {

/// Whether `-o` may write there. It may not touch the store, aftertrace's or a client's settings, a transcript, or a
/// file that is write-protected, by any name or link.
Status check_output_path(const std::string& path, const Locations& locations);

/// Checks the path, and writes a report or a bundle so that only its owner can read it.
Status save_export(const std::string& path, std::string_view content, const Locations& locations);

}  // namespace aftertrace::report
