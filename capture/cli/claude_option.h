#pragma once

#include <optional>

#include "claude/version.h"
#include "cli/command.h"

namespace aftertrace::cli {

Option claude_version_option();

/// The version given, or else the installed one. When that cannot be found out, says why on stderr and gives nothing.
Result<std::optional<claude::Version>> claude_version_from(const Arguments& arguments);

}  // namespace aftertrace::cli
