#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "redact/expectation.h"
#include "shell/walk.h"

// What one command asks a program for, told from its words alone.
namespace aftertrace::redact {

/// What a filter or an expression picks out of a larger answer.
struct Pick {
    enum class Kind : std::uint8_t { Unknown, Secret, Public };

    Kind kind = Kind::Unknown;
    std::string name;
    bool has_others = false;  ///< it picks more than the secret
};

/// For a jq filter, a JSON path, a pattern, a list of columns or a print statement's arguments.
Pick pick_of(std::string_view expression);

bool is_interpreter(std::string_view program);

/// The text of a one-line program or a query.
std::string program_text(const shell::Command& command);

/// For a program that is no plain filter: `op read`, `terraform output -raw db_password`, `python -c 'print(key)'`.
Expectation answer_to(const shell::Command& command);

/// Whether what it prints is about its input or its operands without being them: a digest, a public key, a listing.
bool only_talks(const shell::Command& command);

/// For an MCP server's tool, such as `vault get_secret`.
Expectation answer_to_tool(std::string_view server_and_tool);

bool tool_stores_secret(std::string_view server_and_tool);

/// Whether the command puts its input or its arguments in a secret store: `gh secret set`, `--password-stdin`.
bool stores_secret(const shell::Command& command);

/// Quick. Unless it holds, no command of the script names a secret, a store of them or a file of settings.
bool may_ask_for_secret(std::string_view script);

}  // namespace aftertrace::redact
