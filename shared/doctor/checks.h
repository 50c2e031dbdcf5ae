#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claude/hook_entries.h"
#include "claude/settings.h"
#include "config/toml.h"
#include "doctor/doctor.h"
#include "library/library.h"
#include "redact/redactor.h"

// What the checks share. doctor.cpp has the table that names and orders them.
namespace aftertrace::doctor {

using Findings = std::vector<CheckResult>;

struct PlacedHook {
    std::string file;
    claude::SettingsScope scope = claude::SettingsScope::User;
    claude::InstalledHook entry;
};

/// What was read before any check runs.
struct Context : Subject {
    claude::Settings settings;
    config::Salvaged config;
    std::vector<PlacedHook> hooks;
    std::string plugin_file;  ///< the settings file that enables our plugin; empty if none does
    Result<library::Library> library;

    bool sandboxed() const { return settings["sandbox.enabled"].is_true(); }

    /// The file that decides a key, or else the user's, where it would be added.
    std::string file_for(std::string_view key) const;
};

/// Worded as "<file>: <key> <problem>".
CheckResult about(Grade verdict, std::string_view file, std::string_view key, std::string_view problem,
                  std::string fix);

/// For quoting a user's own text.
redact::Redactor scratch_redactor(const config::Node& config);

Findings check_settings_files(const Context& context);
Findings check_sandbox_enabled(const Context& context);
Findings check_sandbox_required(const Context& context);
Findings check_sandbox_programs(const Context& context);
Findings check_sandbox_escape(const Context& context);
Findings check_sandbox_proxy(const Context& context);
Findings check_excluded_commands(const Context& context);
Findings check_deny_read(const Context& context);
Findings check_permission_mode(const Context& context);
Findings check_allow_rules(const Context& context);

Findings check_hooks_installed(const Context& context);
Findings check_hooks_enabled(const Context& context);
Findings check_hook_program(const Context& context);
Findings check_hook_events(const Context& context);
Findings check_hook_environment(const Context& context);
Findings check_guard(const Context& context);

Findings check_live_capture(const Context& context);
Findings check_retention(const Context& context);
Findings check_logs(const Context& context);
Findings check_unpriced_models(const Context& context);

Findings check_store_modes(const Context& context);
Findings check_free_space(const Context& context);
Findings check_store_reach(const Context& context);
Findings check_signing_key(const Context& context);

Findings check_config(const Context& context);
Findings check_project_tokens(const Context& context);

}  // namespace aftertrace::doctor
