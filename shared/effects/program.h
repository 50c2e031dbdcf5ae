#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "effects/footprint.h"

// A row of the table in command_files.cpp.
namespace aftertrace::effects {

struct Program;

/// One run of a program.
struct Use {
    const Program& program;
    const shell::Command& command;
    const shell::Options& options;
    Footprint& footprint;
};

struct Program {
    std::string_view names;
    void (*shape)(const Use&);  ///< what becomes of its operands
    std::string_view valued;    ///< the options that take a value
    std::string_view reads;     ///< the options that name a file to read
    std::string_view writes;    ///< the options that name a file to write
    std::string_view script;    ///< the options that stand in for a first operand that is no file
    std::string_view edits;     ///< the options that make it rewrite its operands
};

/// Long options can be cut short.
inline bool is_recursive(const Use& use) {
    return use.options.has("r R recursive recursiv recursi recurs recur recu rec re");
}

/// Empty when there are fewer.
inline std::span<const shell::Argument> operands_from(const Use& use, std::size_t first) {
    return use.options.operands().subspan(std::min(first, use.options.operands().size()));
}

/// The operands after the pattern, program or mode.
std::span<const shell::Argument> files_of(const Use& use);

// The shapes of programs that search or rewrite text, in text_files.cpp.
void sed(const Use& use);
void searches(const Use& use);
void awk(const Use& use);
void jq(const Use& use);
void yq(const Use& use);
void replaces(const Use& use);

// The shapes of developers' tools, in tool_files.cpp.
/// A formatter rewrites with one of `edits` or, if it has no such option, unless asked only to check.
void formats(const Use& use);
void go(const Use& use);
void github(const Use& use);
void opens_database(const Use& use);
/// `cmd.exe /c` and `pwsh -Command`.
void windows_shell(const Use& use);

// The shapes of programs that carry data from one place to another, in transfer_files.cpp.
void copies(const Use& use);
void copies_to_service(const Use& use);
void copies_from_container(const Use& use);
void moves(const Use& use);
void links(const Use& use);
void dd(const Use& use);
void tar(const Use& use);
void zip(const Use& use);
void unzip(const Use& use);
void compresses(const Use& use);
void uploads(const Use& use);
void downloads(const Use& use);

}  // namespace aftertrace::effects
