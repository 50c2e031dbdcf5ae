#pragma once

#include <string>
#include <string_view>

// Paths as text. Nothing here looks at the disk, because recorded paths may be long gone.
namespace aftertrace {

/// `path` taken from the folder `base`, without `.`, `..`, doubled or trailing slashes.
std::string resolve_path(std::string_view base, std::string_view path);

/// Replaces a leading `~` that stands alone or before a slash.
std::string expand_home(std::string_view path, std::string_view home);

std::string_view parent_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
/// Without the dot; empty when the name has none, or only a leading one.
std::string_view extension_of(std::string_view path);

/// Whether `path` is `folder` or lies under it. Both must be resolved.
bool is_within(std::string_view path, std::string_view folder);

/// `path` without `folder`, or all of it when it lies elsewhere.
std::string_view relative_to(std::string_view path, std::string_view folder);

}  // namespace aftertrace
