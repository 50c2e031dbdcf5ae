#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::report {

/// Breaks text at white space into lines of at most `columns`; with 0, into one. A longer word gets a line to itself.
std::vector<std::string> wrapped(std::string_view text, std::size_t columns);

/// The same, but a longer word is shortened as a path is.
std::vector<std::string> wrapped_to_fit(std::string_view text, std::size_t columns);

/// Like wrapped(), for text that starts at column `margin`: later lines are indented to it, and each ends in a newline.
std::string hanging(std::string_view text, std::size_t margin, std::size_t columns);

/// Every line as it is, behind that many spaces. It ends in one newline.
std::string indented_block(std::string_view text, std::size_t margin);

}  // namespace aftertrace::report
