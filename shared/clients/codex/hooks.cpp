#include "base/path.h"
#include "base/text.h"
#include "clients/codex/client.h"
#include "clients/codex/outcomes.h"
#include "clients/payload.h"

namespace aftertrace::clients::codex {
namespace {

using record::Kind;
using record::Outcome;

constexpr EventShape kEventShapes[] = {
    {"PreToolUse", Kind::Call},
    {"PostToolUse", Kind::Result, Outcome::Ok, "tool_response"},
    {"PermissionRequest", Kind::PermissionRequest},
    {"UserPromptSubmit", Kind::Prompt, std::nullopt, "prompt"},
    {"SessionStart", Kind::SessionStart},
    {"SessionEnd", Kind::SessionEnd},
    {"Stop", Kind::Stop},
    {"Interrupt", Kind::Mark},
    {"SubagentStart", Kind::AgentStart},
    {"SubagentStop", Kind::AgentStop},
    {"PreCompact", Kind::Compaction},
};

/// A command's payload names the folder that the model chose for it, so only the rollout tells the project.
std::string folder_of_session(const std::string& rollout) {
    constexpr std::size_t kFront = 4096;
    const std::string front = read_start(rollout, kFront);
    const std::string_view folder = salvage_field(front, "cwd");
    return std::string(contains(folder, "\\") ? "" : folder);
}

/// Puts right what would mislead a reader of the record.
void normalize(json::Value& payload, std::string_view event) {
    // The session's own transcript is the one that readers follow.
    if (payload.has("agent_id") && !payload.has("agent_transcript_path")) {
        payload.set("agent_transcript_path", payload.take("transcript_path"));
    }
    // A patch that a command applies gets hooks of its own, but is part of that call.
    if (payload["parent_tool_use_id"].is_string()) {
        payload.set("tool_use_id", payload.take("parent_tool_use_id"));
    }
    // The rollout tells of a compaction without this, and the two must read alike to be shown once.
    if (event == "PreCompact") {
        payload.set("compaction_trigger", payload.take("trigger"));
    }
    if (json::Value* input = payload.find("tool_input");
        event == "PermissionRequest" && input != nullptr && input->has("command") && input->has("description")) {
        payload.set("justification", input->take("description"));
    }
}

}  // namespace

bool Codex::sent(const json::Value& payload) const {
    return payload.has("turn_id") || file_name_of(payload["transcript_path"].string()).starts_with("rollout-");
}

HookEvent Codex::read_hook(json::Value payload, std::string_view event_hint) const {
    HookEvent event = event_of(payload, event_hint);
    if (payload["tool_name"].string() == kShellTool) {
        if (std::string folder = folder_of_session(event.transcript); !folder.empty()) {
            event.cwd = std::move(folder);
        }
    }
    normalize(payload, event.name);
    event.transcript = payload["transcript_path"].string();
    record::Draft draft = draft_from_payload(std::move(payload), event.name, shape_of(kEventShapes, event.name));
    if (draft.head.kind == Kind::Mark) {
        draft.body.set("mark", "interrupt");
    } else if (draft.head.kind == Kind::Result) {
        draft.head.outcome = outcome_of_hook(draft.head.tool, draft.body["output"]);
        draft.body.set("ran", true);
    }
    event.drafts.push_back(std::move(draft));
    return event;
}

EventRole Codex::role_of(std::string_view event) const {
    return {.before_call = event == "PreToolUse" || event.empty(),
            .checks_settings = is_one_of(event, {"SessionStart", "UserPromptSubmit", "Stop"}),
            .ends_turn = is_one_of(event, {"Stop", "Interrupt", "SessionEnd"})};
}

std::string Codex::denial(std::string_view reason) const {
    // Codex runs the call if this has any other key.
    return permission_denial(reason);
}

}  // namespace aftertrace::clients::codex
