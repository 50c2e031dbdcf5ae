#include <array>

#include "base/unicode.h"
#include "clients/claude_code/client.h"
#include "clients/claude_code/hook_entries.h"
#include "clients/claude_code/settings.h"
#include "clients/settings_file.h"
#include "config/guard.h"
#include "config/main_file.h"
#include "config/toml.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr std::string_view kEditDiffKey = "bashEditDiffEnabled";
constexpr std::array kPinnedFolders{&Locations::home, &Locations::store, &Locations::config};

Result<std::optional<GuardPlan>> plan_guard(const SetupRequest& request, const json::Value& settings) {
    bool wanted = request.guard == GuardChoice::On;
    Locations folders = request.locations;
    for (const InstalledHook& hook : installed_hooks(settings)) {
        if (hook.guard && !wanted && request.guard == GuardChoice::Keep) {
            wanted = true;
            for (const auto folder : kPinnedFolders) {
                folders.*folder =
                    (hook.folders.*folder).starts_with('/') ? hook.folders.*folder : request.locations.*folder;
            }
        }
    }
    if (!wanted) {
        return std::nullopt;
    }
    for (const auto folder : kPinnedFolders) {
        if ((folders.*folder).empty() || !is_valid_utf8(folders.*folder)) {
            return fail("the guard needs HOME to be set, and its folders' paths to be UTF-8");
        }
    }
    ASSIGN_OR_RETURN(const config::Node config, config::load_toml(config::main_file_path(folders)));
    ASSIGN_OR_RETURN(const Millis hold, config::hold_time(config));
    return GuardPlan{.folders = folders, .longest_wait = hold + config::kGuardMargin};
}

Result<HookPlan> plan_hooks(const SetupRequest& request, const json::Value& settings) {
    HookPlan plan{.program = hook_program()};
    ASSIGN_OR_RETURN(plan.guard, plan_guard(request, settings));
    if (plan.program.empty() || !is_valid_utf8(plan.program)) {
        return fail("the path of aftertrace must be UTF-8 to be written in JSON");
    }
    ASSIGN_OR_RETURN(const auto version, version_in_use(request.options, request.warn));
    if (!version) {
        request.warn(
            "using the safe set of hook events, which every supported version accepts; for all that yours has, give "
            "--claude-version");
    } else if (*version < kOldestSupported) {
        return fail(
            "Claude Code {} may ignore a settings file with these hooks, deny rules included; update it to {} "
            "or later",
            to_string(*version), to_string(kOldestSupported));
    }
    plan.version = version.value_or(kOldestSupported);
    return plan;
}

Result<json::Value> planned_settings(const SetupRequest& request, json::Value settings, const HookPlan& plan) {
    if (request.options.contains("--bash-edit-diff")) {
        settings.set(kEditDiffKey, true);
    }
    return with_hooks(std::move(settings), plan);
}

Status save(const SetupRequest& request, const SettingsFile& file, const json::Value& settings,
            std::string_view outcome) {
    ASSIGN_OR_RETURN(const std::string backup, file.replace_with(settings));
    request.say(outcome);
    if (!backup.empty()) {
        request.say(fmt::format("The previous file is at {}", backup));
    }
    return {};
}

void advise(const SetupRequest& request, const HookPlan& plan, const json::Value& written) {
    const bool modern = plan.version >= kFirstModern;
    if (plan.guard) {
        request.say(
            "The guard is on: answer held calls with `aftertrace approvals`, or turn it off with --write --no-guard.");
    }
    if (plan.guard && !modern) {
        request.warn(
            "this Claude Code is not known to take onFailure, so a call runs unchecked if the hook cannot start");
    }
    if (modern && !written.has(kEditDiffKey)) {
        request.say(
            "Tip: add --bash-edit-diff to turn on bashEditDiffEnabled, so that edits made by shell commands are "
            "recorded with their diffs.");
    }
    const auto settings = Settings::load(request.locations, "", plan.version);
    for (const SettingsLayer& layer : settings.ignored()) {
        request.warn(fmt::format("Claude Code may ignore a whole file until you fix it: {}", layer.problem));
    }
    if (settings["disableAllHooks"].is_true()) {
        request.warn(fmt::format("nothing is recorded while disableAllHooks is set in {}",
                                 settings.source_of("disableAllHooks")->path));
    }
}

Result<SettingsFile> read_user_settings(const Locations& locations) {
    auto file = SettingsFile::read(user_settings_path(locations));
    if (!file) {
        return fail("{}; nothing was changed", file.error().message);
    }
    return file;
}

}  // namespace

Result<json::Value> ClaudeCode::hook_block(const SetupRequest& request) const {
    const auto file = SettingsFile::read(user_settings_path(request.locations));
    ASSIGN_OR_RETURN(const auto plan, plan_hooks(request, file ? file->root() : json::Value()));
    return planned_settings(request, json::Object{}, plan);
}

Status ClaudeCode::install(const SetupRequest& request) const {
    ASSIGN_OR_RETURN(const SettingsFile file, read_user_settings(request.locations));
    ASSIGN_OR_RETURN(const HookPlan plan, plan_hooks(request, file.root()));
    const auto settings = planned_settings(request, file.root(), plan);
    if (!settings) {
        return fail("{}: {}; nothing was changed", file.path(), settings.error().message);
    }
    if (*settings == file.root()) {
        request.say(fmt::format("The hooks in {} are already up to date.", file.path()));
    } else {
        RETURN_IF_ERROR(save(request, file, *settings,
                             fmt::format("Installed hooks for {} events in {}\nNew Claude Code sessions are recorded. "
                                         "`aftertrace import` brings in earlier ones.",
                                         recorded_events(plan.version).size(), file.path())));
    }
    if (request.guard == GuardChoice::Off) {
        request.say("The guard is off: calls are recorded, and none is held.");
    }
    advise(request, plan, *settings);
    return {};
}

Status ClaudeCode::uninstall(const SetupRequest& request) const {
    ASSIGN_OR_RETURN(const SettingsFile file, read_user_settings(request.locations));
    if (const std::string plugin = enabled_plugin(file.root()["enabledPlugins"]); !plugin.empty()) {
        request.warn(fmt::format("the plugin goes on recording until `claude plugin uninstall {}`", plugin));
    }
    const json::Value settings = without_hooks(file.root());
    if (settings == file.root()) {
        request.say(fmt::format("There are no aftertrace hooks in {}", file.path()));
        return {};
    }
    return save(request, file, settings,
                fmt::format("Removed the hooks from {}\nRecorded sessions are kept.", file.path()));
}

}  // namespace aftertrace::clients::claude_code
