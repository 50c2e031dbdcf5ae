#include "claude/hook_payload.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "claude/outcomes.h"

namespace aftertrace::claude {
namespace {

using record::Kind;
using record::Outcome;

struct EventShape {
    std::string_view name;
    Kind kind = Kind::Event;
    std::optional<Outcome> outcome;
    std::string_view main_field;  ///< stored as `output` in a result, and as `text` otherwise
};

constexpr auto kEvents = std::to_array<EventShape>({
    {"PreToolUse", Kind::Call},
    {"PostToolUse", Kind::Result, Outcome::Ok, "tool_response"},
    {"PostToolUseFailure", Kind::Result, Outcome::Failed, "error"},
    {"PermissionDenied", Kind::Result, Outcome::Denied, "reason"},
    {"PermissionRequest", Kind::PermissionRequest},
    {"UserPromptSubmit", Kind::Prompt, std::nullopt, "prompt"},
    {"SessionStart", Kind::SessionStart},
    {"SessionEnd", Kind::SessionEnd},
    {"Stop", Kind::Stop},
    {"StopFailure", Kind::Stop},
    {"SubagentStart", Kind::AgentStart},
    {"SubagentStop", Kind::AgentStop},
    {"PreCompact", Kind::Compaction},
});

EventShape shape_of(std::string_view event) {
    const auto* found =
        std::find_if(kEvents.begin(), kEvents.end(), [event](const auto& e) { return e.name == event; });
    return found == kEvents.end() ? EventShape{} : *found;
}

/// A value of the wrong type stays in the body, so that it is not lost.
std::string take_text(json::Value& payload, std::string_view key) {
    return payload[key].is_string() ? std::move(payload.take(key).edit_string()) : std::string();
}

std::string stored_name(std::string key, const EventShape& shape) {
    if (key == "tool_input") {
        return "input";
    }
    if (!key.empty() && key == shape.main_field) {
        return shape.kind == Kind::Result ? "output" : "text";
    }
    // These names are ours in every body.
    return is_one_of(key, {"event", "input", "output", "text", "secrets", "repairs"}) ? "payload_" + key
                                                                                      : std::move(key);
}

Outcome refined_outcome(Outcome usual, const json::Value& body) {
    const json::Value& output = body["output"];
    if (body["is_interrupt"].is_true() || output["interrupted"].is_true()) {
        return Outcome::Cancelled;
    }
    if (usual == Outcome::Ok) {
        return output["isError"].is_true() || output["is_error"].is_true() ? Outcome::Failed : usual;
    }
    return usual == Outcome::Failed ? outcome_from_wording(output.string()).value_or(usual) : usual;
}

record::Draft draft_with_shape(json::Value payload, std::string_view event, const EventShape& shape) {
    record::Draft draft{.head = {.kind = shape.kind,
                                 .time = now(),
                                 .call = take_text(payload, "tool_use_id"),
                                 .tool = take_text(payload, "tool_name"),
                                 .agent = take_text(payload, "agent_id")}};
    take_text(payload, "hook_event_name");
    json::Object& body = draft.body.edit_members();
    body.reserve(payload.members().size() + 1);
    body.push_back({"event", event});
    for (json::Member& member : payload.edit_members()) {
        body.push_back({stored_name(std::move(member.key), shape), std::move(member.value)});
    }
    if (shape.outcome) {
        draft.head.outcome = refined_outcome(*shape.outcome, draft.body);
    }
    return draft;
}

}  // namespace

record::Draft draft_from_payload(json::Value payload, std::string_view event) {
    return draft_with_shape(std::move(payload), event, shape_of(event));
}

std::vector<record::Draft> drafts_from_batch(json::Value payload) {
    json::Value calls = payload.take("tool_calls");
    std::vector<record::Draft> drafts;
    for (json::Value& call : calls.edit_items()) {
        const auto outcome = outcome_from_wording(text_of_content(call["tool_response"]));
        json::Value merged = payload;
        for (json::Member& member : call.edit_members()) {
            merged.set(member.key, std::move(member.value));
        }
        const EventShape shape{kBatchEvent, Kind::Result, outcome.value_or(Outcome::Unknown), "tool_response"};
        drafts.push_back(draft_with_shape(std::move(merged), kBatchEvent, shape));
    }
    return drafts;
}

std::string_view salvage_field(std::string_view text, std::string_view key) {
    constexpr std::size_t kMaxLength = 200;
    const std::size_t found = text.find(std::string("\"").append(key).append("\""));
    if (found == std::string_view::npos) {
        return {};
    }
    const std::vector<std::string_view> pieces = split(text.substr(found + key.size() + 2, kMaxLength), '"');
    return pieces.size() > 2 && trim(pieces[0]) == ":" ? pieces[1] : std::string_view();
}

}  // namespace aftertrace::claude
