#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "json/value.h"

// What a tool call asked for, in no client's words. A client decodes it from the stored input.
namespace aftertrace::call {

enum class ToolKind : std::uint8_t { Shell, Read, Edit, Write, Search, Fetch, Agent, Mcp, Other };
constexpr auto enum_names(ToolKind) {
    return names("shell", "read", "edit", "write", "search", "fetch", "agent", "mcp", "other");
}

enum class Action : std::uint8_t { Read, Created, Modified, Deleted, Renamed };
constexpr auto enum_names(Action) {
    return names("read", "created", "modified", "deleted", "renamed");
}

enum class Dialect : std::uint8_t { Posix, PowerShell };

struct Script {
    std::string text;
    Dialect dialect = Dialect::Posix;
};

/// A file that a call names outside any script.
struct NamedFile {
    std::string path;  ///< as written, so perhaps relative or under `~`
    Action action = Action::Read;
    std::string renamed_to;
    bool exact = true;  ///< false where the path only bounds what is touched, as in a search
    bool recursive = false;
    bool glob = false;
};

/// Only its server knows what the arguments mean.
struct McpCall {
    std::string server;
    std::string tool;
    json::Value arguments;
};

struct Request {
    std::string tool;  ///< the client's own name for it
    ToolKind kind = ToolKind::Other;
    std::string subject;  ///< what it is about: its command, path or query, or else all of its input
    bool subject_is_path = false;
    std::string cwd;  ///< empty when the record does not say
    std::optional<Script> script;
    std::vector<NamedFile> files;
    std::string pattern;                       ///< what a search looks for
    std::vector<std::string> addresses;        ///< where it connects; an empty one is a host that it does not name
    std::vector<std::string> texts_with_urls;  ///< it connects to any URL in these
    std::optional<McpCall> mcp;
    std::string leaves_sandbox;              ///< the argument that asks for that, if one does
    bool leaving_needs_approval = false;     ///< its client has no mode that lets it leave unasked
    std::optional<std::string> extra_hosts;  ///< those that it asks the sandbox to open
    std::string permission_mode;
    bool has_unknown_effects = false;  ///< it can do more than the members above tell
};

inline constexpr std::size_t kSummaryColumns = 200;

/// The subject on one terminal-safe line. A path is given from the project.
std::string summary_of(const Request& request, std::string_view project);

/// The tool's name for a narrow column: "server:tool" for an MCP server's.
std::string short_tool_name(const Request& request);

}  // namespace aftertrace::call
