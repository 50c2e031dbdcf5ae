#pragma once

#include <array>
#include <climits>
#include <cstdlib>
#include <string>

namespace aftertrace {

/// Absolute and without symlinks. Empty, with errno set, if it is not there.
inline std::string real_path(const std::string& path) {
    std::array<char, PATH_MAX> resolved{};
    return realpath(path.c_str(), resolved.data()) == nullptr ? "" : resolved.data();
}

}  // namespace aftertrace
