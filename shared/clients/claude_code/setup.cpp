#include "clients/claude_code/client.h"
#include "clients/claude_code/settings.h"
#include "clients/install.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr std::string_view kEditDiffKey = "bashEditDiffEnabled";

Result<Version> version_to_serve(const SetupRequest& request) {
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
    return version.value_or(kOldestSupported);
}

json::Value entry_for(const HookCommand& command, const Version& version) {
    const bool modern = version >= kFirstModern;
    json::Value entry = json::Object{{"type", "command"}, {"command", modern ? command.program : command.for_shell()}};
    if (modern) {
        entry.set("args", json::array_of(command.arguments));
    }
    entry.set("timeout", command.timeout / kSecond);
    if (command.guards && modern) {
        entry.set("onFailure", "block");
    }
    return entry;
}

HookLayout layout_for(const SetupRequest& request, const Version& version) {
    HookLayout layout{.events = recorded_events(version),
                      .entry_for = [version](const HookCommand& command, std::string_view /*event*/) {
                          return entry_for(command, version);
                      }};
    if (request.options.contains("--bash-edit-diff")) {
        layout.other_settings.push_back({std::string(kEditDiffKey), true});
    }
    return layout;
}

void advise(const SetupRequest& request, const Version& version, const Installation& installed) {
    if (installed.guarded && version < kFirstModern) {
        request.warn(
            "this Claude Code is not known to take onFailure, so a call runs unchecked if the hook cannot start");
    }
    const auto settings = Settings::load(request.locations, "", version);
    for (const SettingsLayer& layer : settings.ignored()) {
        request.warn(fmt::format("Claude Code may ignore a whole file until you fix it: {}", layer.problem));
    }
    if (settings["disableAllHooks"].is_true()) {
        request.warn(fmt::format("nothing is recorded while disableAllHooks is set in {}",
                                 settings.source_of("disableAllHooks")->path));
    }
}

}  // namespace

Result<json::Value> ClaudeCode::hook_block(const SetupRequest& request) const {
    ASSIGN_OR_RETURN(const Version version, version_to_serve(request));
    return planned_hooks(*this, request, layout_for(request, version));
}

Status ClaudeCode::install(const SetupRequest& request) const {
    ASSIGN_OR_RETURN(const Version version, version_to_serve(request));
    ASSIGN_OR_RETURN(const Installation installed, install_hooks(*this, request, layout_for(request, version)));
    advise(request, version, installed);
    return {};
}

Status ClaudeCode::uninstall(const SetupRequest& request) const {
    ASSIGN_OR_RETURN(const json::Value before, remove_hooks(*this, request));
    if (const std::string plugin = enabled_plugin(before["enabledPlugins"]); !plugin.empty()) {
        request.warn(fmt::format("the plugin goes on recording until `claude plugin uninstall {}`", plugin));
    }
    return {};
}

}  // namespace aftertrace::clients::claude_code
