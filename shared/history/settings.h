#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/node.h"

namespace aftertrace::history {

inline constexpr std::uint64_t kMegabyte = 1024 * 1024;

/// The [history] section of config.toml.
struct Settings {
    bool enabled = true;
    std::uint64_t max_file_bytes = 5 * kMegabyte;
    std::uint64_t max_store_bytes = 1024 * kMegabyte;
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    Status valid;  ///< the first mistake in the section

    /// A key that is wrong keeps its default, except that nothing is kept when `enabled` or `exclude` is.
    static Settings from(const config::Node& root, std::string_view home);
};

/// Whether a pattern matches the path or a folder above it. A pattern without a slash matches a name at any depth, an
/// absolute one starts from /, and any other starts from `root`.
bool matches_any(const std::vector<std::string>& patterns, std::string_view path, std::string_view root);

}  // namespace aftertrace::history
