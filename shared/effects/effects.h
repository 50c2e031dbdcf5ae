#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "base/environment.h"
#include "base/shared_text.h"
#include "call/response.h"

namespace aftertrace::effects {

/// The folders that give a path its meaning. All are absolute; any may be empty when unknown.
struct Roots {
    std::string project;  ///< where the session began
    std::string home;
    std::string store;
    std::string config;
    std::vector<std::string> clients;  ///< the folder of each of all_clients()
    std::vector<std::string> added;    ///< other folders that count as the project, such as a worktree

    std::string_view client_folder(std::size_t index) const {
        return index < clients.size() ? clients[index] : std::string_view();
    }
};

Roots roots_of(const Locations& locations, std::string project);

struct ToolCall {
    const call::Request& request;
    const Roots& roots;

    /// Where its relative paths start.
    std::string_view cwd() const { return request.cwd.empty() ? roots.project : request.cwd; }
};

using call::Action;

enum class TouchSource : std::uint8_t { Reported, Inferred, Observed };
constexpr auto enum_names(TouchSource) {
    return names("reported", "inferred", "observed");
}

struct FileEffect {
    SharedText path;  ///< absolute
    SharedText renamed_to;
    Action action = Action::Read;
    TouchSource evidence = TouchSource::Inferred;
    bool recursive = false;    ///< it reaches whatever lies under the path
    bool glob = false;         ///< the path is an unexpanded pattern
    bool conditional = false;  ///< its command may not have run, even if the call succeeded
    bool replaces = false;     ///< a file that was at the path, or at `renamed_to`, loses all of its content

    std::array<std::string_view, 2> ends() const { return {path, renamed_to}; }
};

/// Stands in Effects::hosts for a destination that the call does not spell out.
inline constexpr std::string_view kUnknownHost = "?";

/// For one of Effects::hosts.
bool is_loopback(std::string_view host);

/// What a call would do, judged from its input alone. Nothing is run or expanded.
struct Effects {
    std::vector<FileEffect> files;
    std::vector<std::string> hosts;      ///< network destinations, without ports
    std::uint32_t unknown_commands = 0;  ///< commands whose effect on files cannot be told from their text
};

Effects effects_of(const ToolCall& call);

/// The changes that a result reports, with whole paths.
std::vector<FileEffect> reported_changes(const call::Response& response, std::string_view cwd);

}  // namespace aftertrace::effects
