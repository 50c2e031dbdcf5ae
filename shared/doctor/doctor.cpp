#include "doctor/doctor.h"

#include "config/main_file.h"
#include "doctor/checks.h"

namespace aftertrace::doctor {
namespace {

bool always(const Context& /*context*/) {
    return true;
}

bool with_sandbox(const Context& context) {
    return context.sandboxed();
}

bool with_hooks(const Context& context) {
    return !context.hooks.empty() || !context.plugin_file.empty();
}

bool with_library(const Context& context) {
    return context.library.has_value();
}

struct Check {
    std::string_view id;
    bool (*applies)(const Context&);
    Findings (*run)(const Context&);
    std::string_view when_well;
};

constexpr std::array kChecks{
    Check{"settings-files", always, check_settings_files, "Claude Code's settings files are valid"},
    Check{"hooks-installed", always, check_hooks_installed, "Every event is recorded"},
    Check{"hooks-enabled", always, check_hooks_enabled, "No setting disables hooks"},
    Check{"hook-program", with_hooks, check_hook_program, "The hooks run this program"},
    Check{"hook-events", always, check_hook_events, "Claude Code accepts every hook that is configured"},
    Check{"hook-environment", always, check_hook_environment, "No setting moves the store or the config"},
    Check{"guard", always, check_guard, "The guard is on, and answers before its hook times out"},
    Check{"live-capture", with_library, check_live_capture, "No session of the last week was missed"},
    Check{"transcript-retention", with_library, check_retention,
          "No unrecorded transcript is due for deletion under cleanupPeriodDays"},
    Check{"session-logs", always, check_logs, "Every session's log can be read"},
    Check{"unpriced-models", with_library, check_unpriced_models, "Every model that was used has a price"},
    Check{"config", always, check_config, "config.toml, prices.toml and rules.toml are valid or absent"},
    Check{"store-modes", always, check_store_modes, "The store is private to this user"},
    Check{"store-space", always, check_free_space, "The store's disk has room"},
    Check{"store-reach", always, check_store_reach, "Deny rules and the sandbox keep the agent out of the store"},
    Check{"signing-key", always, check_signing_key, "The signing key is kept from the agent"},
    Check{"sandbox-enabled", always, check_sandbox_enabled, "The sandbox is on"},
    Check{"sandbox-required", with_sandbox, check_sandbox_required, "Claude Code stops if the sandbox cannot start"},
    Check{"sandbox-programs", with_sandbox, check_sandbox_programs, "The programs that the sandbox needs are there"},
    Check{"sandbox-escape", with_sandbox, check_sandbox_escape, "A command cannot ask to leave the sandbox"},
    Check{"sandbox-proxy", always, check_sandbox_proxy, "Nothing bypasses the sandbox's domain allowlist"},
    Check{"sandbox-excluded", always, check_excluded_commands, "No command is excluded from the sandbox"},
    Check{"sandbox-deny-read", always, check_deny_read, "No path is denied to commands yet open to the Read tool"},
    Check{"permission-mode", always, check_permission_mode, "Permission checks are not bypassed by default"},
    Check{"allow-rules", always, check_allow_rules, "No allow rule is too broad"},
    Check{"project-tokens", always, check_project_tokens, "No token was found in the project"},
};

Result<library::Library> refreshed_library(const Locations& locations) {
    ASSIGN_OR_RETURN(library::Library library, library::Library::open(locations));
    RETURN_IF_ERROR(library.refresh());
    return library;
}

Context gather(const Subject& subject) {
    Context context{subject,
                    claude::Settings::load(subject.locations, subject.project, subject.version),
                    config::salvage_toml(config::main_file_path(subject.locations)),
                    {},
                    "",
                    refreshed_library(subject.locations)};
    for (const claude::SettingsLayer& layer : context.settings.layers()) {
        for (claude::InstalledHook& entry : claude::installed_hooks(layer.root)) {
            context.hooks.push_back({layer.path, layer.scope, std::move(entry)});
        }
    }
    if (const std::string plugin = claude::enabled_plugin(context.settings["enabledPlugins"]); !plugin.empty()) {
        context.plugin_file = context.file_for("enabledPlugins." + plugin);
    }
    return context;
}

}  // namespace

std::string Context::file_for(std::string_view key) const {
    const claude::SettingsLayer* layer = settings.source_of(key);
    return layer == nullptr ? claude::user_settings_path(locations) : layer->path;
}

CheckResult about(Grade verdict, std::string_view file, std::string_view key, std::string_view problem,
                  std::string fix) {
    return {.verdict = verdict,
            .file = std::string(file),
            .key = std::string(key),
            .message = fmt::format("{}: {}{}{}", file, key, key.empty() ? "" : " ", problem),
            .fix = std::move(fix)};
}

redact::Redactor scratch_redactor(const config::Node& config) {
    return {crypto::random_bytes<sizeof(crypto::Key)>(), nullptr, config};
}

std::vector<CheckResult> examine(const Subject& subject) {
    const Context context = gather(subject);
    Findings all;
    for (const Check& check : kChecks) {
        if (!check.applies(context)) {
            continue;
        }
        Findings findings = check.run(context);
        if (findings.empty()) {
            findings.push_back({.verdict = Grade::Ok, .message = std::string(check.when_well)});
        }
        for (CheckResult& finding : findings) {
            finding.id = check.id;
            all.push_back(std::move(finding));
        }
    }
    return all;
}

json::Value settings_in_force(const Subject& subject) {
    const auto settings = claude::Settings::load(subject.locations, subject.project, subject.version);
    const config::Salvaged config = config::salvage_toml(config::main_file_path(subject.locations));
    return scratch_redactor(config.root).redact(settings.confinement()).value();
}

}  // namespace aftertrace::doctor
