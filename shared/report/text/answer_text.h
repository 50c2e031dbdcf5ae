#pragma once

#include <cstdint>
#include <string>

#include "analysis/touches.h"
#include "report/text/finding_text.h"
#include "report/text/secret_text.h"
#include "report/text/table.h"

// How answers are worded, so that the terminal, the viewer and reports agree. Paths and names are as recorded.
namespace aftertrace::report {

/// "src/a.c", or "a.c -> b.c" for a rename; relative where it is inside the project.
std::string touch_path(const analysis::FileTouch& touch);

/// "call failed, outside the project"; empty when there is nothing to remark.
std::string touch_marks(const analysis::FileTouch& touch);

/// "Bash: rm -rf x", or the command of an observed process.
std::string origin_text(const analysis::Origin& origin);

/// A sentence on what an answer about files may miss; empty for none.
std::string unknown_commands_text(std::uint64_t commands);

/// A sentence on the touches left out as noise; empty for none.
std::string folded_text(std::uint64_t touches);

/// The call's outcome, unless it went well or there is no call.
std::string_view outcome_remark(const analysis::Origin& origin);

}  // namespace aftertrace::report
