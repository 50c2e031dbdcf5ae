#pragma once

#include <optional>
#include <string>

#include "clients/claude_code/settings.h"
#include "clients/hook_checks.h"

namespace aftertrace::clients::claude_code {

/// What was read before any check runs. audit.cpp has the tables that name and order the checks.
struct Context : HookContext {
    std::optional<Version> version;
    const config::Node& config;
    Settings settings;
    std::string plugin_file;  ///< the settings file that enables our plugin; empty if none does

    bool sandboxed() const { return settings["sandbox.enabled"].is_true(); }
    /// The file that decides a key, or else the user's, where it would be added.
    std::string file_for(std::string_view key) const;
};

CheckResults check_settings_files(const Context& context);
CheckResults check_sandbox_enabled(const Context& context);
CheckResults check_sandbox_required(const Context& context);
CheckResults check_sandbox_programs(const Context& context);
CheckResults check_sandbox_escape(const Context& context);
CheckResults check_sandbox_proxy(const Context& context);
CheckResults check_excluded_commands(const Context& context);
CheckResults check_deny_read(const Context& context);
CheckResults check_permission_mode(const Context& context);
CheckResults check_allow_rules(const Context& context);

CheckResults check_hooks_installed(const Context& context);
CheckResults check_hooks_enabled(const Context& context);
CheckResults check_hook_program(const Context& context);
CheckResults check_hook_events(const Context& context);
CheckResults check_hook_environment(const Context& context);
CheckResults check_guard(const Context& context);

}  // namespace aftertrace::clients::claude_code
