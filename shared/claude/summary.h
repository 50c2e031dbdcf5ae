#pragma once

#include <string>
#include <string_view>

#include "json/value.h"

namespace aftertrace::claude {

inline constexpr std::size_t kSummaryColumns = 200;

/// What a call is about, on one line: its command, its path within the project, its query, or else its input.
std::string summary_of_call(std::string_view tool, const json::Value& input, std::string_view project);

}  // namespace aftertrace::claude
