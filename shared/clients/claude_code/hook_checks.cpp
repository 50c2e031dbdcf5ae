#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/program.h"
#include "base/text.h"
#include "clients/claude_code/checks.h"
#include "clients/claude_code/client.h"
#include "clients/settings_file.h"
#include "config/guard.h"
#include "config/toml.h"
#include "platform/system.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr const char* kRunSetup = "Run `aftertrace setup --write`";
constexpr const char* kRunGuardSetup = "Run `aftertrace setup --write --guard`";

Version assumed_version(const Context& context) {
    return std::max(context.version.value_or(kOldestSupported), kOldestSupported);
}

std::vector<std::string> unrecorded_events(const Context& context, const Version& version) {
    std::vector<std::string> missing;
    for (const std::string_view event : recorded_events(version)) {
        if (std::none_of(context.hooks.begin(), context.hooks.end(), [&](const PlacedHook& hook) {
                return hook.entry.event == event && hook.entry.matcher.empty();
            })) {
            missing.emplace_back(event);
        }
    }
    return missing;
}

bool locks_hooks(const json::Value& lock) {
    return lock.is_true() || std::find(lock.items().begin(), lock.items().end(), "hooks") != lock.items().end();
}

/// Empty when a shell would have to expand it first.
std::string program_file(const InstalledHook& entry, const Locations& locations) {
    if (!contains(entry.program, "/")) {
        return entry.program;
    }
    const bool literal = entry.exec_form || entry.program.starts_with('/');
    const std::string path = literal ? entry.program : expand_home(entry.program, locations.home);
    return path.starts_with('/') ? path : "";
}

std::optional<CheckResult> judge_program(const std::string& file, std::string_view key, const std::string& program) {
    const bool by_name = !contains(program, "/");
    const std::string path = by_name ? find_program(program) : program;
    if (!is_executable_file(path)) {
        return about(Grade::Fail, file, key,
                     fmt::format("runs {}, which {}, so nothing is recorded", program,
                                 by_name ? "is not on PATH" : "was moved or deleted"),
                     by_name ? "Put aftertrace on PATH, or run `aftertrace setup --write`" : kRunSetup);
    }
    if (stamp_of(path) != stamp_of(platform::executable_path())) {
        return about(Grade::Warn, file, key,
                     fmt::format("runs {}, another copy than {}", path, platform::executable_path()),
                     "Run `aftertrace setup --write` with the copy that you keep up to date");
    }
    return std::nullopt;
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

CheckResults judge_guard(const Context& context, const PlacedHook& hook) {
    const InstalledHook& entry = hook.entry;
    const std::string folder = entry.folders.config.empty() ? context.locations.config : entry.folders.config;
    const auto hold = config::load_toml(folder + "/config.toml").and_then(config::hold_time);
    const Millis usual_timeout = assumed_version(context) < kLastStrict ? kMinute : 10 * kMinute;
    const Millis timeout = entry.timeout == 0 ? usual_timeout : entry.timeout;

    CheckResults results;
    const auto add = [&](Grade verdict, std::string_view problem, const char* fix) {
        results.push_back(about(verdict, hook.file, "hooks." + entry.event, problem, fix));
    };
    if (!hold) {
        add(Grade::Fail, fmt::format("has a guard that denies every call: {}", hold.error().message),
            "Correct that file");
    } else if (timeout <= *hold + config::kGuardMargin) {
        add(Grade::Fail,
            fmt::format("has a timeout of {} s, too short for hold_seconds = {} in {}/config.toml, so a held call can "
                        "run unanswered",
                        timeout / kSecond, *hold / kSecond, folder),
            kRunSetup);
    }
    if (entry.asynchronous) {
        add(Grade::Fail, "has async set, so calls do not wait for the guard", kRunGuardSetup);
    }
    if (entry.folders.config.empty()) {
        add(Grade::Warn, "has no --config, so a project's env setting can give the guard other rules", kRunGuardSetup);
    }
    if (!entry.blocks_on_failure || assumed_version(context) < kFirstModern) {
        add(Grade::Warn, "has no onFailure: block in effect, so a call runs if the guard cannot start",
            assumed_version(context) < kFirstModern ? "Update Claude Code, then run `aftertrace setup --write`"
                                                    : kRunGuardSetup);
    }
    return results;
}

}  // namespace

CheckResults check_settings_files(const Context& context) {
    CheckResults results;
    for (const SettingsLayer& layer : context.settings.ignored()) {
        results.push_back({.verdict = Grade::Fail,
                           .file = layer.path,
                           .message = layer.problem + "; Claude Code ignores the file, with its hooks and deny rules",
                           .fix = "Correct " + layer.path});
    }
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
    if (context.hooks.empty()) {
        return {about(Grade::Fail, user_settings_path(context.locations), "hooks",
                      "has no aftertrace hook in effect, so nothing is recorded", kRunSetup)};
    }
    const auto missing = unrecorded_events(context, assumed_version(context));
    if (missing.empty()) {
        return {};
    }
    return {about(unrecorded_events(context, kOldestSupported).empty() ? Grade::Warn : Grade::Fail,
                  context.hooks.front().file, "hooks",
                  fmt::format("is missing, or narrows with a matcher, aftertrace's hook for {}", join(missing, ", ")),
                  kRunSetup)};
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
    CheckResults results;
    std::set<std::string> judged{""};
    const auto judge = [&](const std::string& file, std::string_view key, const std::string& program) {
        if (auto finding = judged.insert(program).second ? judge_program(file, key, program) : std::nullopt) {
            results.push_back(*std::move(finding));
        }
    };
    for (const PlacedHook& hook : context.hooks) {
        judge(hook.file, "hooks." + hook.entry.event, program_file(hook.entry, context.locations));
    }
    if (!context.plugin_file.empty()) {
        judge(context.plugin_file, "enabledPlugins", "aftertrace");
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
    CheckResults results;
    for (const PlacedHook& hook : context.hooks) {
        if (const std::string& store = hook.entry.folders.store; !store.empty() && store != context.locations.store) {
            results.push_back(about(Grade::Warn, hook.file, "hooks." + hook.entry.event,
                                    fmt::format("records into {}, not into this terminal's store", store),
                                    "Set AFTERTRACE_DIR to that, or run `aftertrace setup --write --guard`"));
            break;
        }
    }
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
    for (const PlacedHook& hook : context.hooks) {
        if (hook.entry.guard && hook.entry.event == "PreToolUse") {
            return judge_guard(context, hook);
        }
    }
    return {{.verdict = Grade::Ok, .message = "The guard is off, so no call is held"}};
}

}  // namespace aftertrace::clients::claude_code
