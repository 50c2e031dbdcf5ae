#include "clients/claude_code/client.h"
#include "clients/decoding.h"

namespace aftertrace::clients::claude_code {
namespace {

using call::DialogueKind;

constexpr std::pair<std::string_view, DialogueKind> kDialogueTools[] = {
    {"TodoWrite", DialogueKind::TodoList},    {"TaskCreate", DialogueKind::TodoUpdate},
    {"TaskUpdate", DialogueKind::TodoUpdate}, {"ExitPlanMode", DialogueKind::Plan},
    {"exit_plan_mode", DialogueKind::Plan},   {"AskUserQuestion", DialogueKind::Questions}};

/// An update names its task only by number, unless it also renames it.
call::Todo updated_task(const json::Value& input) {
    call::Todo todo{std::string(input["subject"].string()), todo_state(input["status"].string())};
    if (todo.text.empty()) {
        todo.text =
            "task " + std::string(input["taskId"].is_number() ? input["taskId"].spelling() : input["taskId"].string());
    }
    if (input.has("taskId") && !input.has("status")) {
        todo.state = call::TodoState::Edited;
    }
    return todo;
}

}  // namespace

DialogueKind ClaudeCode::dialogue_kind(std::string_view tool) const {
    for (const auto& [name, kind] : kDialogueTools) {
        if (name == tool) {
            return kind;
        }
    }
    return DialogueKind::None;
}

call::Dialogue ClaudeCode::dialogue(std::string_view tool, const json::Value& input, const json::Value& output) const {
    call::Dialogue decoded{dialogue_kind(tool)};
    switch (decoded.kind) {
        case DialogueKind::TodoList:
            for (const json::Value& todo : input["todos"].items()) {
                decoded.todos.push_back({std::string(todo["content"].string()), todo_state(todo["status"].string())});
            }
            break;
        case DialogueKind::TodoUpdate:
            decoded.todos.push_back(updated_task(input));
            break;
        case DialogueKind::Plan:
            // The person may have edited it before approving, and later versions give it only in the result.
            decoded.plan = (output["plan"].is_string() ? output : input)["plan"].string();
            break;
        case DialogueKind::Questions:
            for (const json::Value& asked : input["questions"].items()) {
                const json::Value& answers = (output.has("answers") ? output : input)["answers"];
                decoded.questions.push_back(question_from(asked, answers[asked["question"].string()].string()));
            }
            break;
        case DialogueKind::None:
            break;
    }
    return decoded;
}

}  // namespace aftertrace::clients::claude_code
