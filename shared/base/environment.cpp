#include "base/environment.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/path.h"

namespace aftertrace {
namespace {

using PathBuffer = std::array<char, 4096>;

}  // namespace

std::string folder_from(const char* variable, const std::string& home, std::string_view under_home) {
    const std::string value = expand_home(environment_variable(variable), home);
    if (value.empty()) {
        return home.empty() ? "" : resolve_path(home, under_home);
    }
    return resolve_path(value.starts_with('/') ? "" : current_directory(), value);
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

Locations Locations::from_environment() {
    const std::string home = folder_from("HOME", "", "");
    const std::string config = folder_from("XDG_CONFIG_HOME", home, ".config");
    return {.home = home,
            .store = folder_from("AFTERTRACE_DIR", home, ".aftertrace"),
            .config = config.empty() ? "" : config + "/aftertrace"};
}

std::string current_directory() {
    PathBuffer path;
    return getcwd(path.data(), path.size()) == nullptr ? "" : path.data();
}

std::string temporary_folder() {
    const std::string folder = environment_variable("TMPDIR");
    return folder.empty() ? "/tmp" : folder;
}

}  // namespace aftertrace
