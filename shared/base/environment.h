#pragma once

#include <string>
#include <string_view>

namespace aftertrace {

/// Empty when unset.
std::string environment_variable(const char* name);

/// The folder that a variable names, or else the one under the home; empty if there is neither.
std::string folder_from(const char* variable, const std::string& home, std::string_view under_home);

/// Where this user's files are. A member is empty when the environment does not say.
struct Locations {
    std::string home;
    std::string store;
    std::string config;  ///< holds config.toml, prices.toml and rules.toml

    static Locations from_environment();
};

std::string current_directory();
std::string temporary_folder();

}  // namespace aftertrace
