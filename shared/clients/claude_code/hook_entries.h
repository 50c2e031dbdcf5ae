#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/environment.h"
#include "base/result.h"
#include "clients/claude_code/version.h"
#include "json/value.h"

// aftertrace's entries in the `hooks` of Claude Code's settings.
namespace aftertrace::clients::claude_code {

struct GuardPlan {
    /// Its config, store and home go on the command line, because a project's `env` setting can change the environment.
    Locations folders;
    Millis longest_wait = 0;  ///< before the guard answers
};

struct HookPlan {
    std::string program;
    Version version = kOldestSupported;
    std::optional<GuardPlan> guard;
};

struct InstalledHook {
    std::string event;
    std::string matcher;  ///< empty when it matches everything
    std::string program;
    bool exec_form = false;
    bool guard = false;
    Locations folders;   ///< those that its command line names
    Millis timeout = 0;  ///< 0 when the entry leaves it to Claude Code
    bool blocks_on_failure = false;
    bool asynchronous = false;
};

/// The path to install: the one on PATH if that is this program, since a link there outlives a versioned folder.
std::string hook_program();

/// The entries that do nothing but run `aftertrace hook`. This program's counts whatever its file is called.
std::vector<InstalledHook> installed_hooks(const json::Value& settings);

/// The name under which `enabledPlugins` turns our plugin on; empty if it does not.
std::string enabled_plugin(const json::Value& plugins);

/// The settings with exactly the planned entries of ours. Everything else keeps its place.
Result<json::Value> with_hooks(json::Value settings, const HookPlan& plan);

/// Also drops the groups, events and `hooks` object that held nothing else.
json::Value without_hooks(json::Value settings);

}  // namespace aftertrace::clients::claude_code
