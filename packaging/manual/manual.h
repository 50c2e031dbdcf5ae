#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/help.h"

namespace aftertrace::manual {

using Commands = std::vector<cli::Command>;

std::string overview_man_page(const Commands& commands, std::string_view date);
std::string man_page(const cli::Command& command, std::string_view date);
std::string markdown_page(const Commands& commands);

std::string bash_completion(const Commands& commands);
std::string zsh_completion(const Commands& commands);
std::string fish_completion(const Commands& commands);

}  // namespace aftertrace::manual
