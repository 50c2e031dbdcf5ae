#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/command.h"

namespace aftertrace::cli {

/// `words` are those after the command's name. Nothing if they ask for help.
Result<std::optional<Arguments>> parse_arguments(const Command& command, std::span<const std::string> words);

}  // namespace aftertrace::cli
