#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/environment.h"
#include "base/result.h"
#include "json/value.h"

// aftertrace's entries in a `hooks` table. Every client gives that the same shape: events, their groups, and entries.
namespace aftertrace::clients {

class Client;

struct GuardPlan {
    /// Its config, store and home go on the command line, because a project's settings can change the environment.
    Locations folders;
    Millis longest_wait = 0;  ///< before the guard answers
};

struct HookPlan {
    std::string program;
    std::optional<GuardPlan> guard;
};

/// What to run for one event.
struct HookCommand {
    std::string program;
    std::vector<std::string> arguments;
    Millis timeout = 0;
    bool guards = false;

    std::string for_shell() const;
};

HookCommand hook_command(const Client& client, const HookPlan& plan, std::string_view event);

// Endings of a command, for a client that goes by exit status alone.
inline constexpr std::string_view kIgnoreFailure = " 2>/dev/null || true";
inline constexpr std::string_view kBlockOnFailure =
    " || { echo 'The aftertrace guard failed, so this call is denied. Tell the user.' >&2; exit 2; }";

struct InstalledHook {
    std::string event;
    std::size_t group = 0;  ///< its position among the event's groups
    std::size_t index = 0;  ///< and within its group
    std::string matcher;    ///< empty when it matches everything
    std::string program;
    bool exec_form = false;
    bool guard = false;
    Locations folders;   ///< those that its command line names
    Millis timeout = 0;  ///< 0 when the entry leaves it to the client
    bool blocks_on_failure = false;
    bool asynchronous = false;
};

/// The path to install: the one on PATH if that is this program, since a link there outlives a versioned folder.
std::string hook_program();

/// The entries that do nothing but run `aftertrace hook`. This program's counts whatever its file is called.
std::vector<InstalledHook> installed_hooks(const Client& client, const json::Value& settings);

/// The settings with exactly one entry of ours for each of the events. Everything else keeps its place.
Result<json::Value> with_hooks(json::Value settings, const std::vector<std::string_view>& events,
                               const std::function<json::Value(std::string_view event)>& entry_for);

/// Also drops the groups, events and `hooks` object that held nothing else.
json::Value without_hooks(json::Value settings);

}  // namespace aftertrace::clients
