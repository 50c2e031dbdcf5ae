#include <algorithm>

#include "base/text.h"
#include "clients/codex/client.h"
#include "clients/codex/settings.h"
#include "clients/install.h"

namespace aftertrace::clients::codex {
namespace {

/// Any change to an entry costs the user's trust in it, so nothing here may vary between releases.
json::Value entry_for(const HookCommand& command, std::string_view event) {
    constexpr Millis kMaxBriefHook = 3 * kSecond;
    const Millis timeout = is_one_of(event, {"SessionEnd", "Interrupt"}) ? kMaxBriefHook : command.timeout;
    json::Value entry =
        json::Object{{"type", "command"}, {"command", command.for_shell()}, {"timeout", timeout / kSecond}};
    if (command.guards) {
        entry.set("onFailure", "block");
    }
    return entry;
}

HookLayout hook_layout() {
    return {.events = split(kRecordedEvents, ' '), .entry_for = entry_for, .condition = " once you trust the hooks"};
}

}  // namespace

Result<json::Value> Codex::hook_block(const SetupRequest& request) const {
    return planned_hooks(*this, request, hook_layout());
}

Status Codex::install(const SetupRequest& request) const {
    RETURN_IF_ERROR(install_hooks(*this, request, hook_layout()));
    const LayeredSettings settings = load_settings(request.locations, "");
    if (!skipped_hooks(settings, placed_hooks(*this, settings)).empty()) {
        request.say(
            "One step is left: start `codex`, type /hooks, and trust the aftertrace hooks. Until then Codex skips "
            "them without a word.");
    }
    for (const SettingsLayer& layer : settings.ignored()) {
        request.warn(fmt::format("Codex cannot use a file until you fix it: {}", layer.problem));
    }
    if (settings["features.hooks"].is_false()) {
        request.warn(fmt::format("nothing is recorded while features.hooks is false in {}",
                                 settings.source_of("features.hooks")->path));
    }
    return {};
}

Status Codex::uninstall(const SetupRequest& request) const {
    ASSIGN_OR_RETURN(const json::Value before, remove_hooks(*this, request));
    const auto was_followed = [&before](const InstalledHook& hook) {
        const json::Array& groups = before["hooks"][hook.event].items();
        return hook.group + 1 < groups.size() || hook.index + 1 < groups[hook.group]["hooks"].items().size();
    };
    if (std::ranges::any_of(installed_hooks(*this, before), was_followed)) {
        request.warn(
            "Codex trusts a hook by its position, and some of yours have moved up; trust them again in /hooks");
    }
    return {};
}

}  // namespace aftertrace::clients::codex
