#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/result.h"

namespace aftertrace {

/// For exec and its kin. It points into `words`.
std::vector<char*> argv_of(std::vector<std::string>& words);

bool is_executable_file(const std::string& path);

/// Searches the absolute folders of PATH, so never the project at hand. Empty when there is none.
std::string find_program(std::string_view name);

/// The first line that a program prints. The program and its children are killed once it has, or after `timeout`.
Result<std::string> first_line_from(std::vector<std::string> command, Millis timeout);

/// All that a program prints. It is an error if the program fails, or is killed after `timeout`, or if `input` does not
/// fit in a pipe, since it is written before the program starts.
Result<std::string> output_of(std::vector<std::string> command, std::vector<std::string> environment,
                              std::string_view input, Millis timeout);

}  // namespace aftertrace
