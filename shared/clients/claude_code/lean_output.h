#pragma once

#include <string_view>

#include "json/value.h"

namespace aftertrace::clients::claude_code {

/// Takes out of a result's output what only repeats the call's input.
void drop_repeated_input(std::string_view tool, const json::Value& input, json::Value& output);

/// A subagent's transcript has a file only as the model got it, with numbered lines. This gives it the shape that hooks
/// see. Any other output stays as it is.
void unnumber_file(std::string_view tool, const json::Value& input, json::Value& output);

}  // namespace aftertrace::clients::claude_code
