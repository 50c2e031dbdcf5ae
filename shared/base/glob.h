#pragma once

#include <string_view>

namespace aftertrace {

bool has_glob(std::string_view text);

/// `*`, `?` and `[a-z]` stay inside one component; `**` crosses them.
bool glob_matches(std::string_view pattern, std::string_view path);

}  // namespace aftertrace
