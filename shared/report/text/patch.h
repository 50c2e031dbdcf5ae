#pragma once

#include <string>
#include <string_view>

#include "queries/changes.h"
#include "report/text/terminal.h"

namespace aftertrace::report {

/// One file's change as `git apply` takes it in `root`, byte for byte, and so not safe for a terminal. What cannot be
/// applied there is in comments, so that the rest of a patch still can be.
std::string patch_text(std::string_view root, const queries::ChangedFile& file);

/// The same for a person: terminal-safe, and coloured if the terminal is.
std::string patch_for_terminal(std::string_view root, const queries::ChangedFile& file, const Terminal& terminal);

}  // namespace aftertrace::report
