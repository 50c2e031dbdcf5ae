#include "base/unicode.h"
#include "claude/hook_entries.h"
#include "claude/settings.h"
#include "claude/settings_file.h"
#include "cli/claude_option.h"
#include "cli/output.h"
#include "config/main_file.h"
#include "config/toml.h"
#include "evidence/settings.h"

namespace aftertrace::cli {
namespace {

constexpr std::string_view kEditDiffKey = "bashEditDiffEnabled";
constexpr std::array kPinnedFolders{&Locations::home, &Locations::store, &Locations::config};

void say(std::string_view line) {
    print(terminal_safe(line) + "\n");
}

Status check_flags(const Arguments& arguments) {
    if (arguments.has("--guard") && arguments.has("--no-guard")) {
        return fail("give --guard or --no-guard, not both");
    }
    if (arguments.has("--remove") && (arguments.has("--write") || arguments.has("--bash-edit-diff"))) {
        return fail("--remove cannot be combined with --write or --bash-edit-diff");
    }
    if (arguments.has("--remove") && (arguments.has("--guard") || arguments.has("--no-guard"))) {
        return fail("--remove takes out every hook; to drop only the guard, use --write --no-guard");
    }
    if ((arguments.has("--write") || arguments.has("--remove")) && !environment_variable("CLAUDECODE").empty()) {
        return fail(
            "refusing to change Claude Code's settings from inside an agent (CLAUDECODE is set); "
            "run this in a terminal of your own");
    }
    return {};
}

/// A guard that is installed stays, with its rules and store, unless a flag says otherwise.
Result<std::optional<claude::GuardPlan>> plan_guard(const Arguments& arguments, const Locations& locations,
                                                    const json::Value& settings) {
    bool wanted = arguments.has("--guard");
    Locations folders = locations;
    for (const claude::InstalledHook& hook : claude::installed_hooks(settings)) {
        if (hook.guard && !wanted && !arguments.has("--no-guard")) {
            wanted = true;
            for (const auto folder : kPinnedFolders) {
                folders.*folder = (hook.folders.*folder).starts_with('/') ? hook.folders.*folder : locations.*folder;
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
    ASSIGN_OR_RETURN(const Millis hold, evidence::hold_time(config));
    return claude::GuardPlan{.folders = folders, .longest_wait = hold + evidence::kGuardMargin};
}

Result<claude::HookPlan> plan_hooks(const Arguments& arguments, const Locations& locations,
                                    const json::Value& settings) {
    claude::HookPlan plan{.program = claude::hook_program()};
    ASSIGN_OR_RETURN(plan.guard, plan_guard(arguments, locations, settings));
    if (plan.program.empty() || !is_valid_utf8(plan.program)) {
        return fail("the path of aftertrace must be UTF-8 to be written in JSON");
    }
    ASSIGN_OR_RETURN(const auto version, claude_version_from(arguments));
    if (!version) {
        warn(
            "using the safe set of hook events, which every supported version accepts; for all that yours has, give "
            "--claude-version");
    } else if (*version < claude::kOldestSupported) {
        return fail(
            "Claude Code {} may ignore a settings file with these hooks, deny rules included; update it to {} "
            "or later",
            to_string(*version), to_string(claude::kOldestSupported));
    }
    plan.version = version.value_or(claude::kOldestSupported);
    return plan;
}

Result<json::Value> planned_settings(const Arguments& arguments, json::Value settings, const claude::HookPlan& plan) {
    if (arguments.has("--bash-edit-diff")) {
        settings.set(kEditDiffKey, true);
    }
    return claude::with_hooks(std::move(settings), plan);
}

Status save(const claude::SettingsFile& file, const json::Value& settings, std::string_view outcome) {
    ASSIGN_OR_RETURN(const std::string backup, file.replace_with(settings));
    say(outcome);
    if (!backup.empty()) {
        say(fmt::format("The previous file is at {}", backup));
    }
    return {};
}

void advise(const Locations& locations, const claude::HookPlan& plan, const json::Value& written) {
    const bool modern = plan.version >= claude::kFirstModern;
    if (plan.guard) {
        say("The guard is on: answer held calls with `aftertrace approvals`, or turn it off with --write --no-guard.");
    }
    if (plan.guard && !modern) {
        warn("this Claude Code is not known to take onFailure, so a call runs unchecked if the hook cannot start");
    }
    if (modern && !written.has(kEditDiffKey)) {
        say("Tip: add --bash-edit-diff to turn on bashEditDiffEnabled, so that edits made by shell commands are "
            "recorded with their diffs.");
    }
    const auto settings = claude::Settings::load(locations, "", plan.version);
    for (const claude::SettingsLayer& layer : settings.ignored()) {
        warn(fmt::format("Claude Code may ignore a whole file until you fix it: {}", layer.problem));
    }
    if (settings["disableAllHooks"].is_true()) {
        warn(fmt::format("nothing is recorded while disableAllHooks is set in {}",
                         settings.source_of("disableAllHooks")->path));
    }
}

Status print_block(const Arguments& arguments, const Locations& locations) {
    const auto file = claude::SettingsFile::read(claude::user_settings_path(locations));
    ASSIGN_OR_RETURN(const auto plan, plan_hooks(arguments, locations, file ? file->root() : json::Value()));
    ASSIGN_OR_RETURN(const json::Value block, planned_settings(arguments, json::Object{}, plan));
    print_json(block);
    warn(fmt::format("add --write to merge this into {}", claude::user_settings_path(locations)));
    return {};
}

Status install(const Arguments& arguments, const Locations& locations, const claude::SettingsFile& file) {
    ASSIGN_OR_RETURN(const claude::HookPlan plan, plan_hooks(arguments, locations, file.root()));
    const auto settings = planned_settings(arguments, file.root(), plan);
    if (!settings) {
        return fail("{}: {}; nothing was changed", file.path(), settings.error().message);
    }
    if (*settings == file.root()) {
        say(fmt::format("The hooks in {} are already up to date.", file.path()));
    } else {
        RETURN_IF_ERROR(save(file, *settings,
                             fmt::format("Installed hooks for {} events in {}\nNew Claude Code sessions are recorded. "
                                         "`aftertrace import` brings in earlier ones.",
                                         claude::recorded_events(plan.version).size(), file.path())));
    }
    if (arguments.has("--no-guard")) {
        say("The guard is off: calls are recorded, and none is held.");
    }
    advise(locations, plan, *settings);
    return {};
}

Status uninstall(const claude::SettingsFile& file) {
    if (const std::string plugin = claude::enabled_plugin(file.root()["enabledPlugins"]); !plugin.empty()) {
        warn(fmt::format("the plugin goes on recording until `claude plugin uninstall {}`", plugin));
    }
    const json::Value settings = claude::without_hooks(file.root());
    if (settings == file.root()) {
        say(fmt::format("There are no aftertrace hooks in {}", file.path()));
        return {};
    }
    return save(file, settings, fmt::format("Removed the hooks from {}\nRecorded sessions are kept.", file.path()));
}

Result<int> run_setup(const Arguments& arguments) {
    RETURN_IF_ERROR(check_flags(arguments));
    const Locations locations = Locations::from_environment();
    if (locations.claude.empty()) {
        return fail("cannot find Claude Code's settings: set HOME or CLAUDE_CONFIG_DIR");
    }
    if (!arguments.has("--write") && !arguments.has("--remove")) {
        RETURN_IF_ERROR(print_block(arguments, locations));
        return kSuccess;
    }
    const auto file = claude::SettingsFile::read(claude::user_settings_path(locations));
    if (!file) {
        return fail("{}; nothing was changed", file.error().message);
    }
    RETURN_IF_ERROR(arguments.has("--remove") ? uninstall(*file) : install(arguments, locations, *file));
    return kSuccess;
}

}  // namespace

Command setup_command() {
    return {.name = "setup",
            .group = Group::Record,
            .summary = "Print, install or remove the Claude Code hooks",
            .details =
                "Without --write or --remove it only prints the hook block. The file is settings.json in "
                "$CLAUDE_CONFIG_DIR, or else in ~/.claude. It is backed up before each change, and all that is "
                "not aftertrace's stays as it was.\n\n"
                "Only events that the installed Claude Code accepts are written, so run it again after changing "
                "that version, moving aftertrace or changing hold_seconds.\n\n"
                "  aftertrace setup --write\n"
                "  aftertrace setup --write --guard --bash-edit-diff\n"
                "  aftertrace setup --remove",
            .options = {{.name = "--write", .help = "Merge the hooks into Claude Code's settings"},
                        {.name = "--remove", .help = "Take aftertrace's hooks out again, the guard included"},
                        {.name = "--guard", .help = "Also hold risky calls until a person approves them"},
                        {.name = "--no-guard", .help = "Turn the guard off and keep recording"},
                        {.name = "--bash-edit-diff",
                         .help = "Turn on bashEditDiffEnabled, so that Claude Code reports what shell commands edit"},
                        claude_version_option()},
            .run = run_setup};
}

}  // namespace aftertrace::cli
