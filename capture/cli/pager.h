#pragma once

#include <string_view>

namespace aftertrace::cli {

/// Writes to standard output, through $PAGER or `less` if the text is taller than the terminal.
void page(std::string_view text);

}  // namespace aftertrace::cli
