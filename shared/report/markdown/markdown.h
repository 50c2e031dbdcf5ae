#pragma once

#include <string>
#include <string_view>

// Recorded text goes into Markdown only as code, where no renderer makes a link, an image or HTML of it.
namespace aftertrace::report {

/// On one line. It must not go in a table, whose bars cut through code.
std::string code_span(std::string_view text);

/// Ends with a blank line. It must start in the first column.
std::string code_block(std::string_view text, std::string_view language = "text");

}  // namespace aftertrace::report
