#pragma once

#include <string>
#include <vector>

#include "shell/syntax.h"

// What the walk asks of a parsed script.
namespace aftertrace::shell {

/// What a word costs to walk, in bytes, beyond its text.
inline constexpr std::size_t kCostOfWord = 16;

/// The names of the variables that the step's words and input use.
std::vector<std::string> variables_of(const Step& step, const Script& script);

/// Roughly the bytes that walking those steps once more would read.
std::size_t cost_of(const Script& script, Range steps);

}  // namespace aftertrace::shell
