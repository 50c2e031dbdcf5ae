#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/scope.h"
#include "shell/syntax.h"

namespace aftertrace::shell {

/// One program that a text would start. It lasts only for the visit.
struct Command {
    std::string_view program;  ///< without its folder; empty when there are only redirections or assignments
    std::span<const Word> arguments;
    std::span<const Word> assignments;
    std::span<const Redirection> redirections;
    std::span<const std::string> variables;  ///< the names of those that its words and its input use
    std::string_view input;                  ///< a here-document, or what `echo` pipes in
    const Location* cwd = nullptr;
    bool wraps = false;         ///< what it runs is visited next
    bool reads_script = false;  ///< it is a shell that runs its input
    bool remote = false;        ///< its paths are those of another machine or a container
    bool conditional = false;   ///< it may not run even if the whole text succeeds
    bool guessed = false;       ///< it was picked out of the arguments of a program that may be a launcher

    std::size_t position = 0;  ///< counts the visits
    Range piped;               ///< the positions of commands whose output is its input
    Range substituted;         ///< the positions of commands whose output is in its words

    /// The program and arguments on one line, cut to a readable length.
    std::string spelling() const;
};

/// What a visitor finds inside a command, to be walked next.
struct Inside {
    std::vector<std::string> texts;  ///< shell texts, such as those in a Python program
    bool may_launch = false;         ///< nothing is known of the program, so its arguments may be a command
};

using Visitor = std::function<Inside(const Command&)>;

/// Visits every command that `text` could run, through wrappers, nested shells and changes of directory. Nothing is
/// run and the disk is not read. Returns why part of the text was not understood, or nothing.
std::string_view walk(std::string_view text, const Surroundings& surroundings, const Visitor& visit);

}  // namespace aftertrace::shell
