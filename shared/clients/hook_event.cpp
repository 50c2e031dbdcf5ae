#include "clients/hook_event.h"

#include "base/text.h"

namespace aftertrace::clients {

std::string_view salvage_field(std::string_view text, std::string_view key) {
    constexpr std::size_t kMaxLength = 200;
    const std::size_t found = text.find(std::string("\"").append(key).append("\""));
    if (found == std::string_view::npos) {
        return {};
    }
    const std::vector<std::string_view> pieces = split(text.substr(found + key.size() + 2, kMaxLength), '"');
    return pieces.size() > 2 && trim(pieces[0]) == ":" ? pieces[1] : std::string_view();
}

HookEvent salvage_event(std::string_view text, std::string_view event_hint) {
    const std::string_view front = text.substr(0, 64 * 1024);
    const std::string_view name = salvage_field(front, "hook_event_name");
    HookEvent event{.name = std::string(name.empty() ? event_hint : name),
                    .session = std::string(salvage_field(front, "session_id"))};
    event.drafts.push_back({.head = {.tool = std::string(salvage_field(front, "tool_name"))}});
    return event;
}

}  // namespace aftertrace::clients
