#pragma once

#include <string_view>

namespace aftertrace {

bool has_glob(std::string_view text);

/// `*`, `?` and `[a-z]` stay inside one component; `**` crosses them.
bool glob_matches(std::string_view pattern, std::string_view path);

/// For text that is no path: `*` stands for any text, and nothing else is special.
bool wildcard_matches(std::string_view pattern, std::string_view text);

}  // namespace aftertrace
