#include "clients/payload.h"

#include <algorithm>

#include "base/unicode.h"
#include "json/write.h"

namespace aftertrace::clients {
namespace {

/// A value of the wrong type stays in the body, so that it is not lost.
std::string take_text(json::Value& payload, std::string_view key) {
    return payload[key].is_string() ? std::move(payload.take(key).edit_string()) : std::string();
}

std::string stored_name(std::string key, const EventShape& shape) {
    if (key == "tool_input") {
        return "input";
    }
    if (!key.empty() && key == shape.main_field) {
        return shape.kind == record::Kind::Result ? "output" : "text";
    }
    return record::stored_key(std::move(key));
}

}  // namespace

EventShape shape_of(std::span<const EventShape> shapes, std::string_view event) {
    const auto found = std::ranges::find(shapes, event, &EventShape::name);
    return found == shapes.end() ? EventShape{} : *found;
}

HookEvent event_of(const json::Value& payload, std::string_view event_hint) {
    const std::string_view name = payload["hook_event_name"].string();
    return {.name = std::string(name.empty() ? event_hint : name),
            .session = std::string(payload["session_id"].string()),
            .cwd = std::string(payload["cwd"].string()),
            .transcript = std::string(payload["transcript_path"].string())};
}

record::Draft draft_from_payload(json::Value payload, std::string_view event, const EventShape& shape) {
    record::Draft draft{.head = {.kind = shape.kind,
                                 .time = now(),
                                 .call = take_text(payload, "tool_use_id"),
                                 .tool = take_text(payload, "tool_name"),
                                 .agent = take_text(payload, "agent_id"),
                                 .outcome = shape.outcome}};
    take_text(payload, "hook_event_name");
    json::Object& body = draft.body.edit_members();
    body.reserve(payload.members().size() + 1);
    body.push_back({"event", event});
    for (json::Member& member : payload.edit_members()) {
        body.push_back({stored_name(std::move(member.key), shape), std::move(member.value)});
    }
    return draft;
}

std::string permission_denial(std::string_view reason) {
    const json::Object output{{"hookEventName", "PreToolUse"},
                              {"permissionDecision", "deny"},
                              {"permissionDecisionReason", terminal_safe(reason)}};
    return json::write(json::Object{{"hookSpecificOutput", output}}) + "\n";
}

}  // namespace aftertrace::clients
