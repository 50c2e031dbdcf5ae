#include <array>

#include "base/text.h"
#include "clients/claude_code/client.h"
#include "clients/claude_code/lean_output.h"
#include "clients/claude_code/outcomes.h"
#include "clients/claude_code/prompts.h"
#include "clients/claude_code/saved_output.h"
#include "clients/claude_code/settings.h"
#include "clients/decoding.h"
#include "clients/payload.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Kind;
using record::Outcome;

constexpr auto kEvents = std::to_array<EventShape>({
    {"PreToolUse", Kind::Call},
    {"PreSkillShellCommand", Kind::Call},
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
    {"Interrupt", Kind::Mark},
    {"InstructionsLoaded", Kind::About},
});

Outcome refined_outcome(Outcome usual, const json::Value& body) {
    const json::Value& output = body["output"];
    if (body["is_interrupt"].is_true() || output["interrupted"].is_true()) {
        return Outcome::Cancelled;
    }
    if (usual == Outcome::Ok) {
        const bool failed = output["isError"].is_true() || output["is_error"].is_true() || reports_failure(output);
        return failed ? Outcome::Failed : usual;
    }
    return usual == Outcome::Failed ? outcome_from_wording(output.string()).value_or(usual) : usual;
}

record::Draft draft_with_shape(json::Value payload, std::string_view event, const EventShape& shape) {
    record::Draft draft = draft_from_payload(std::move(payload), event, shape);
    if (shape.outcome) {
        draft.head.outcome = refined_outcome(*shape.outcome, draft.body);
    }
    return draft;
}

/// A result for each call, which is all that hooks learn of a call that failed validation.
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

/// Adds to an event's one draft what its name alone tells.
void interpret(HookEvent& event) {
    record::Draft& draft = event.drafts.front();
    json::Value& body = draft.body;
    if (event.name == "PreSkillShellCommand") {
        body.set("initiator", "skill");
    } else if (event.name == "Interrupt") {
        body.set("mark", "interrupt");
        body.set("text", kInterruptText);
    } else if (event.name == "DirectoryAdded") {
        body.set("workspace", json::Object{{"added", json::Array{body["directory"]}}});
    } else if (event.name == "InstructionsLoaded") {
        event.shown_files.emplace_back(body["file_path"].string());
    } else if (event.name == "SessionStart" && event.cwd.starts_with('/')) {
        // Older versions have no event for these, and newer ones do not wait for its hook.
        event.shown_files = instruction_files(event.cwd);
    } else if (json::Value* output = body.find("output")) {
        restore_saved_output(*output, event.transcript);
        drop_repeated_input(draft.head.tool, body["input"], *output);
    } else if (draft.head.kind == Kind::Prompt) {
        std::optional<record::Draft> selection = editor_selection(draft);
        reclassify(draft.head, body);
        if (draft.head.kind == Kind::Prompt) {
            event.shown_files = mentioned_files(body["text"].string());
        }
        if (selection) {
            event.drafts.insert(event.drafts.begin(), *std::move(selection));
        }
    }
}

std::string describe_settings(const Settings& settings) {
    const std::string_view mode = settings["permissions.defaultMode"].string();
    return fmt::format("sandbox {}, mode {}, rules {} allow, {} ask, {} deny",
                       settings["sandbox.enabled"].is_true() ? "on" : "off", mode.empty() ? "default" : mode,
                       settings["permissions.allow"].items().size(), settings["permissions.ask"].items().size(),
                       settings["permissions.deny"].items().size());
}

}  // namespace

HookEvent ClaudeCode::read_hook(json::Value payload, std::string_view event_hint) const {
    HookEvent event = event_of(payload, event_hint);
    if (event.name == kBatchEvent && !payload["tool_calls"].items().empty()) {
        event.drafts = drafts_from_batch(std::move(payload));
    } else {
        event.drafts.push_back(draft_with_shape(std::move(payload), event.name, shape_of(kEvents, event.name)));
        interpret(event);
    }
    return event;
}

EventRole ClaudeCode::role_of(std::string_view event) const {
    // A payload that names no event may be a call that is about to run.
    return {.before_call = is_one_of(event, {"PreToolUse", "PreSkillShellCommand", ""}),
            .checks_settings = is_one_of(event, {"SessionStart", "ConfigChange", "UserPromptSubmit", "Stop"}),
            .ends_turn = is_one_of(event, {"Stop", "StopFailure", "Interrupt", "SessionEnd"})};
}

std::string ClaudeCode::denial(std::string_view reason) const {
    return permission_denial(reason);
}

SettingsInForce ClaudeCode::settings_in_force(const Locations& locations, const std::string& project) const {
    const auto settings = Settings::load(locations, project);
    return settings.in_force(settings.confinement(), describe_settings(settings));
}

}  // namespace aftertrace::clients::claude_code
