#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Shortening for a narrow column. Both give one terminal-safe line of at most `columns`.
namespace aftertrace {

/// For a command, a path or a URL. What goes first is a leading `cd`, then the folders of paths, then the middle, so
/// that a host or a file's name is still there to read. A line break shows as ⏎.
std::string fit_command(std::string_view text, std::size_t columns);

/// For output, whose conclusion is usually at its end.
std::string fit_both_ends(std::string_view text, std::size_t columns);

}  // namespace aftertrace
