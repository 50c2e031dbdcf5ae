#pragma once

#include <string_view>

#include "rules/catalog.h"

namespace aftertrace::rules {

inline constexpr std::string_view kEnvironmentFile = "environment file";
inline constexpr std::string_view kOwnKey = "aftertrace key";

/// What a sensitive path holds; empty for an ordinary one. The path may be a glob, or have an unknown start.
std::string_view kind_of_path(std::string_view path, const effects::Roots& roots, const Table& table);

}  // namespace aftertrace::rules
