#include "base/environment.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/path.h"

namespace aftertrace {
namespace {

using PathBuffer = std::array<char, 4096>;

std::string folder_from(const char* variable, const std::string& home, const char* under_home) {
    const std::string value = expand_home(environment_variable(variable), home);
    if (value.empty()) {
        return home.empty() ? "" : resolve_path(home, under_home);
    }
    return resolve_path(value.starts_with('/') ? "" : current_directory(), value);
}

}  // namespace

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

Locations Locations::from_environment() {
    const std::string home = folder_from("HOME", "", "");
    const std::string config = folder_from("XDG_CONFIG_HOME", home, ".config");
    return {.home = home,
            .store = folder_from("AFTERTRACE_DIR", home, ".aftertrace"),
            .config = config.empty() ? "" : config + "/aftertrace",
            .claude = folder_from("CLAUDE_CONFIG_DIR", home, ".claude")};
}

std::string current_directory() {
    PathBuffer path;
    return getcwd(path.data(), path.size()) == nullptr ? "" : path.data();
}

std::string temporary_folder() {
    const std::string folder = environment_variable("TMPDIR");
    return folder.empty() ? "/tmp" : folder;
}

std::string executable_path() {
    PathBuffer path;
    const ssize_t length = readlink("/proc/self/exe", path.data(), path.size());
    return {path.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

}  // namespace aftertrace
