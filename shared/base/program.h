#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/result.h"

namespace aftertrace {

bool is_executable_file(const std::string& path);

/// Searches the absolute folders of PATH, so never the project at hand. Empty when there is none.
std::string find_program(std::string_view name);

/// The first line that a program prints. The program and its children are killed once it has, or after `patience`.
Result<std::string> first_line_from(std::vector<std::string> command, Millis patience);

}  // namespace aftertrace
