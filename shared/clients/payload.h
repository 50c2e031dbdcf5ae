#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clients/hook_event.h"

// Hook payloads. Every client took Claude Code's shape for them.
namespace aftertrace::clients {

struct EventShape {
    std::string_view name;
    record::Kind kind = record::Kind::Event;
    std::optional<record::Outcome> outcome;
    std::string_view main_field;  ///< stored as `output` in a result, and as `text` otherwise
};

EventShape shape_of(std::span<const EventShape> shapes, std::string_view event);

/// With no drafts yet.
HookEvent event_of(const json::Value& payload, std::string_view event_hint);

/// Ids and names go to the head, and all else to the body. The outcome is the shape's.
record::Draft draft_from_payload(json::Value payload, std::string_view event, const EventShape& shape);

/// The refusal of a PreToolUse hook.
std::string permission_denial(std::string_view reason);

}  // namespace aftertrace::clients
