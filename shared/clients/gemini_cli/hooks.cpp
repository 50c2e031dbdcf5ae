#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/word_list.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/outcomes.h"
#include "clients/gemini_cli/prompts.h"
#include "clients/payload.h"
#include "json/write.h"

namespace aftertrace::clients::gemini_cli {
namespace {

using record::Kind;

constexpr EventShape kEventShapes[] = {
    {"BeforeTool", Kind::Call},
    {"AfterTool", Kind::Result, record::Outcome::Ok, "tool_response"},
    {"BeforeAgent", Kind::Prompt, std::nullopt, "prompt"},
    {"AfterAgent", Kind::Stop},
    {"SessionStart", Kind::SessionStart},
    {"SessionEnd", Kind::SessionEnd},
};

/// It names no call, but does give a command.
void make_permission_request(record::Draft& draft) {
    draft.head.kind = Kind::PermissionRequest;
    if (const json::Value command = draft.body["details"]["command"]; command.is_string()) {
        draft.head.tool = kShellTool;
        draft.body.set("input", json::Object{{"command", command}});
    }
}

}  // namespace

bool GeminiCli::sent(const json::Value& payload) const {
    const std::string_view chat = payload["transcript_path"].string();
    return (contains(chat, kChatsFolder) && file_name_of(chat).starts_with("session-")) ||
           has_word("BeforeTool AfterTool BeforeAgent AfterAgent PreCompress", payload["hook_event_name"].string());
}

HookEvent GeminiCli::read_hook(json::Value payload, std::string_view event_hint) const {
    HookEvent event = event_of(payload, event_hint);
    if (event.name == "SessionStart" && payload["source"].string() == "resume") {
        // That chat file is not kept: the session goes on in its old one.
        payload.take("transcript_path");
    } else if (event.name == "AfterAgent") {
        // BeforeAgent gave it already.
        payload.take("prompt");
    }
    record::Draft draft = draft_from_payload(std::move(payload), event.name, shape_of(kEventShapes, event.name));
    if (draft.head.kind == Kind::Prompt) {
        event.drafts = split_pasted_files(std::move(draft));
        return event;
    }
    if (draft.head.kind == Kind::Result) {
        settle_result(draft, draft.body["input"], false);
    } else if (draft.body["notification_type"].string() == "ToolPermission") {
        make_permission_request(draft);
    }
    event.drafts.push_back(std::move(draft));
    return event;
}

EventRole GeminiCli::role_of(std::string_view event) const {
    return {.before_call = event == "BeforeTool" || event.empty(),
            .checks_settings = is_one_of(event, {"SessionStart", "BeforeAgent", "AfterAgent"}),
            .ends_turn = is_one_of(event, {"AfterAgent", "SessionEnd"})};
}

std::string GeminiCli::denial(std::string_view reason) const {
    return json::write(json::Object{{"decision", "deny"}, {"reason", terminal_safe(reason)}}) + "\n";
}

}  // namespace aftertrace::clients::gemini_cli
