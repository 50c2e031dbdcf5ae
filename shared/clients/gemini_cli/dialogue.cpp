#include "base/text.h"
#include "clients/decoding.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/outcomes.h"
#include "json/parse.h"

namespace aftertrace::clients::gemini_cli {
namespace {

using call::DialogueKind;

constexpr std::pair<std::string_view, DialogueKind> kDialogueTools[] = {
    {"write_todos", DialogueKind::TodoList},
    {"tracker_create_task", DialogueKind::TodoUpdate},
    {"tracker_update_task", DialogueKind::TodoUpdate},
    {kPlanTool, DialogueKind::Plan},
    {"ask_user", DialogueKind::Questions}};

/// An update names its task only by id, unless it also renames it.
call::Todo tracked_task(const json::Value& input) {
    const std::string_view status = input["status"].string();
    call::Todo todo{std::string(input["title"].string()), todo_state(status)};
    if (todo.text.empty()) {
        todo.text = fmt::format("task {}", input["id"].string());
    }
    if (input.has("id") && status.empty()) {
        todo.state = call::TodoState::Edited;
    }
    return todo;
}

}  // namespace

DialogueKind GeminiCli::dialogue_kind(std::string_view tool) const {
    for (const auto& [name, kind] : kDialogueTools) {
        if (name == tool) {
            return kind;
        }
    }
    return DialogueKind::None;
}

call::Dialogue GeminiCli::dialogue(std::string_view tool, const json::Value& input, const json::Value& output) const {
    call::Dialogue decoded{dialogue_kind(tool)};
    if (decoded.kind == DialogueKind::TodoList) {
        for (const json::Value& todo : input["todos"].items()) {
            decoded.todos.push_back({std::string(todo["description"].string()), todo_state(todo["status"].string())});
        }
    } else if (decoded.kind == DialogueKind::TodoUpdate) {
        decoded.todos.push_back(tracked_task(input));
    } else if (decoded.kind == DialogueKind::Plan) {
        // An earlier call wrote the plan, and this one only names its file.
        const json::Value& file = input[input.has("plan_filename") ? "plan_filename" : "plan_path"];
        decoded.plan = file.is_string() ? fmt::format("The plan in `{}`", file.string()) : "";
    } else if (decoded.kind == DialogueKind::Questions) {
        const json::Value reply = json::parse(content_text(output["llmContent"])).value_or(json::Value());
        for (const json::Value& asked : input["questions"].items()) {
            const std::string number = std::to_string(decoded.questions.size());
            decoded.questions.push_back(question_from(asked, reply["answers"][number].string()));
        }
    }
    return decoded;
}

}  // namespace aftertrace::clients::gemini_cli
