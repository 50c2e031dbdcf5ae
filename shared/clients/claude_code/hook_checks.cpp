#include <algorithm>

#include "base/text.h"
#include "clients/claude_code/checks.h"
#include "clients/claude_code/client.h"
#include "clients/settings_file.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr const char* kRunSetup = "Run `aftertrace setup --write`";

Version assumed_version(const Context& context) {
    return std::max(context.version.value_or(kOldestSupported), kOldestSupported);
}

bool locks_hooks(const json::Value& lock) {
    return lock.is_true() || std::find(lock.items().begin(), lock.items().end(), "hooks") != lock.items().end();
}

void add_event_findings(const Context& context, const SettingsLayer& layer, CheckResults& results) {
    const Version version = assumed_version(context);
    const std::string named = context.version ? to_string(*context.version) : "(version unknown)";
    for (const json::Member& event : layer.root["hooks"].members()) {
        const Acceptance acceptance = acceptance_of(event.key, version);
        if (acceptance == Acceptance::Accepted) {
            continue;
        }
        const bool fatal = context.version && version <= kLastStrict && acceptance == Acceptance::Rejected;
        results.push_back(about(
            fatal ? Grade::Fail : Grade::Warn, layer.path, "hooks." + event.key,
            fatal
                ? fmt::format("is rejected by Claude Code {}, which ignores the whole file, deny rules included", named)
                : fmt::format("is not known to be accepted by Claude Code {}", named),
            "Run `aftertrace setup --write` if the entry is aftertrace's; otherwise remove it or update Claude Code"));
    }
}

}  // namespace

CheckResults check_settings_files(const Context& context) {
    CheckResults results =
        check_invalid_files(context.settings, "Claude Code ignores the file, with its hooks and deny rules");
    // Whether it applies depends on who is signed in, which we cannot tell.
    const auto fetched = SettingsFile::read(folder_of(client(), context.locations) + "/remote-settings.json");
    if (fetched && !fetched->root().members().empty()) {
        results.push_back(about(Grade::Warn, fetched->path(), "",
                                "holds your organisation's policy, which this audit leaves out",
                                "Compare it with the findings here: while you are signed in, it overrides them"));
    }
    return results;
}

CheckResults check_hooks_installed(const Context& context) {
    if (!context.plugin_file.empty()) {
        return {{.verdict = Grade::Ok,
                 .message = context.hooks.empty() ? "The plugin records the events that every version has"
                                                  : "Both the plugin and the settings record; either is enough"}};
    }
    return check_events(context, recorded_events(assumed_version(context)), recorded_events(kOldestSupported));
}

CheckResults check_hooks_enabled(const Context& context) {
    const Settings& settings = context.settings;
    const bool ours_are_managed = !context.hooks.empty() && context.hooks.back().scope == SettingsScope::Managed;
    const auto is_managed = [&](std::string_view key) {
        return settings.source_of(key)->scope == SettingsScope::Managed;
    };
    const auto blocked_by = [&](std::string_view key, std::string fix) {
        return CheckResults{about(Grade::Fail, context.file_for(key), key, "disables the hooks, so nothing is recorded",
                                  std::move(fix))};
    };
    if (settings["disableAllHooks"].is_true() && (!ours_are_managed || is_managed("disableAllHooks"))) {
        return blocked_by("disableAllHooks", "Remove disableAllHooks from " + context.file_for("disableAllHooks"));
    }
    constexpr const char* kAskAdministrator = "Ask your administrator to add the block that `aftertrace setup` prints";
    if (settings.is_managed_true("allowManagedHooksOnly") && !ours_are_managed) {
        return blocked_by("allowManagedHooksOnly", kAskAdministrator);
    }
    constexpr std::string_view kLock = "strictPluginOnlyCustomization";
    if (locks_hooks(settings[kLock]) && is_managed(kLock) && !ours_are_managed && context.plugin_file.empty()) {
        return blocked_by(kLock, kAskAdministrator);
    }
    return {};
}

CheckResults check_hook_program(const Context& context) {
    CheckResults results = check_programs(context);
    if (!context.plugin_file.empty()) {
        if (auto finding = judge_program(client(), context.plugin_file, "enabledPlugins", "aftertrace")) {
            results.push_back(*std::move(finding));
        }
    }
    return results;
}

CheckResults check_hook_events(const Context& context) {
    CheckResults results;
    for (const auto* layers : {&context.settings.layers(), &context.settings.ignored()}) {
        for (const SettingsLayer& layer : *layers) {
            add_event_findings(context, layer, results);
        }
    }
    const auto exec_form = std::find_if(context.hooks.begin(), context.hooks.end(),
                                        [](const PlacedHook& hook) { return hook.entry.exec_form; });
    if (exec_form != context.hooks.end() && context.version && *context.version < kFirstModern) {
        results.push_back(about(*context.version <= kLastStrict ? Grade::Fail : Grade::Warn, exec_form->file,
                                "hooks." + exec_form->entry.event,
                                fmt::format("has args, which Claude Code {} may ignore", to_string(*context.version)),
                                kRunSetup));
    }
    return results;
}

CheckResults check_hook_environment(const Context& context) {
    CheckResults results = check_store(context);
    for (const std::string_view key : {"env.AFTERTRACE_DIR", "env.XDG_CONFIG_HOME", "env.HOME"}) {
        const json::Value& value = context.settings[key];
        const std::string variable(key.substr(key.find('.') + 1));
        if (!value.is_null() && value.string() != environment_variable(variable.c_str())) {
            results.push_back(about(Grade::Warn, context.file_for(key), key,
                                    "gives the hooks another store or config than this terminal has",
                                    fmt::format("Remove it, or export the same {} here", variable)));
        }
    }
    return results;
}

CheckResults check_guard(const Context& context) {
    const Version version = assumed_version(context);
    return check_guard_entry(context, version < kLastStrict ? kMinute : 10 * kMinute, version >= kFirstModern);
}

}  // namespace aftertrace::clients::claude_code
