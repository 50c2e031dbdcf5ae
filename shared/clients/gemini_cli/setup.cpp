#include "base/text.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/settings.h"
#include "clients/install.h"

namespace aftertrace::clients::gemini_cli {
namespace {

/// Gemini CLI runs the call of a hook that crashes, and denies that of one that is missing. We need the reverse of
/// each: the guard must block, and the recorder must not.
json::Value entry_for(const HookCommand& command, std::string_view /*event*/) {
    // It expands $NAME in its settings. A `$` is always within single quotes here, so two more part it from the name.
    std::string text = replace_all(command.for_shell(), "$", "$''");
    text += command.guards ? kBlockOnFailure : kIgnoreFailure;
    return json::Object{{"name", "aftertrace"}, {"type", "command"}, {"command", text}, {"timeout", command.timeout}};
}

HookLayout hook_layout() {
    return {.events = split(kRecordedEvents, ' '),
            .entry_for = entry_for,
            .comments = Comments::Kept,
            .condition = " in folders that you trust"};
}

}  // namespace

Result<json::Value> GeminiCli::hook_block(const SetupRequest& request) const {
    return planned_hooks(*this, request, hook_layout());
}

Status GeminiCli::install(const SetupRequest& request) const {
    RETURN_IF_ERROR(install_hooks(*this, request, hook_layout()));
    const LayeredSettings settings = load_settings(request.locations, "");
    if (settings["hooksConfig.enabled"].is_false()) {
        request.warn(fmt::format("nothing is recorded while hooksConfig.enabled is false in {}",
                                 settings.source_of("hooksConfig.enabled")->path));
    }
    return {};
}

Status GeminiCli::uninstall(const SetupRequest& request) const {
    RETURN_IF_ERROR(remove_hooks(*this, request, Comments::Kept));
    return {};
}

}  // namespace aftertrace::clients::gemini_cli
