#pragma once

#include <string>

namespace aftertrace {

/// Empty when unset.
std::string environment_variable(const char* name);

/// Where this user's files are. A member is empty when the environment does not say.
struct Locations {
    std::string home;
    std::string store;
    std::string config;  ///< holds config.toml, prices.toml and rules.toml
    std::string claude;  ///< Claude Code's settings and transcripts

    static Locations from_environment();
};

std::string current_directory();
std::string temporary_folder();

/// The absolute path of the running program.
std::string executable_path();

}  // namespace aftertrace
