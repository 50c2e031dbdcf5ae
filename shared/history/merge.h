#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace aftertrace::history {

/// `ours` with the change from `base` to `theirs` made in it, line by line. Nothing if both changed the same lines.
std::optional<std::string> merge_texts(std::string_view base, std::string_view ours, std::string_view theirs);

}  // namespace aftertrace::history
