#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

// What --help, the man pages and docs/commands.md are all written from.
namespace aftertrace::cli {

inline constexpr std::array<std::string_view, 4> kGroupTitles{"Record", "Investigate", "Trust", "Maintain"};

struct Variable {
    std::string_view name;
    std::string meaning;
};

/// The environment variables that aftertrace reads.
std::vector<Variable> variables();

/// A paragraph of a command's details, or a run of its indented lines.
struct Block {
    bool verbatim = false;
    std::string text;
};

std::vector<Block> blocks_of(std::string_view details);

bool is_positional(const Option& option);
std::string synopsis_of(const Command& command);
/// "-o, --output FILE"
std::string label_of(const Option& option);
/// With its choices.
std::string help_of(const Option& option);

std::string overview_help(const std::vector<Command>& commands, std::size_t columns);
std::string command_help(const Command& command, std::size_t columns);

}  // namespace aftertrace::cli
