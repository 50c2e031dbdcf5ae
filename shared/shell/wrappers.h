#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/options.h"

// Programs that run other commands.
namespace aftertrace::shell {

/// What a wrapper such as sudo, xargs or `sh -c` runs.
struct Wrapped {
    std::span<const Word> words;
    std::optional<Argument> folder;    ///< where it runs, if the wrapper moves
    std::string_view placeholder;      ///< the word that stands for each line of input
    bool is_script = false;            ///< the words are shell text
    bool reads_script = false;         ///< its input is shell text
    bool takes_input = false;          ///< its input supplies further arguments
    bool remote = false;               ///< it runs on another machine or in a container
    std::span<const Word> parameters;  ///< a script's $1, $2 and so on
};

/// Nothing when the program is no wrapper, or is given nothing to run.
std::optional<Wrapped> unwrap(std::string_view program, std::span<const Word> arguments);

/// For a program that no table lists: the first well-known command among its arguments, as in `with-env psql ...`.
std::optional<Wrapped> guess_launched(std::string_view program, std::span<const Word> arguments);

/// The arguments that `git` would take to do what `git-reset` and its kin do; empty for any other program.
std::vector<Word> git_subcommand_first(std::string_view program, std::span<const Word> arguments);

bool is_shell(std::string_view program);

}  // namespace aftertrace::shell
