#pragma once

#include <span>
#include <string>
#include <string_view>

#include "call/diff.h"
#include "report/text/table.h"

// A call's diff as a person reads it. All of this is terminal-safe plain text with no final newline.
namespace aftertrace::report {

/// "@@ -1,3 +1,4 @@"
std::string hunk_heading(const call::Hunk& hunk);

/// The body of a unified diff, coloured if the terminal is.
std::string hunks_text(std::span<const call::Hunk> hunks, const Terminal& terminal = {});

/// The same with the name of each file.
std::string diff_text(std::span<const call::FileDiff> diffs, const Terminal& terminal = {});

}  // namespace aftertrace::report
