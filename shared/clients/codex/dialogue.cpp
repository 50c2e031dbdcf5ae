#include "base/text.h"
#include "clients/codex/client.h"
#include "clients/decoding.h"
#include "json/parse.h"

namespace aftertrace::clients::codex {
namespace {

using call::DialogueKind;

/// `given` has the options that were chosen, and any note that was typed.
std::string answer_from(const json::Value& given) {
    std::vector<std::string> parts;
    for (const json::Value& part : given["answers"].items()) {
        parts.emplace_back(part.string());
    }
    return join(parts, ", ");
}

}  // namespace

DialogueKind Codex::dialogue_kind(std::string_view tool) const {
    if (tool == kTodoTool) {
        return DialogueKind::TodoList;
    }
    return is_one_of(tool, {"request_user_input", "request_user_input_async"}) ? DialogueKind::Questions
                                                                               : DialogueKind::None;
}

call::Dialogue Codex::dialogue(std::string_view tool, const json::Value& input, const json::Value& output) const {
    call::Dialogue decoded{dialogue_kind(tool)};
    if (decoded.kind == DialogueKind::TodoList) {
        for (const json::Value& step : input["plan"].items()) {
            decoded.todos.push_back({std::string(step["step"].string()), todo_state(step["status"].string())});
        }
    } else if (decoded.kind == DialogueKind::Questions) {
        const json::Value reply = json::parse(output.string()).value_or(json::Value());
        for (const json::Value& asked : input["questions"].items()) {
            decoded.questions.push_back(question_from(asked, answer_from(reply["answers"][asked["id"].string()])));
        }
    }
    return decoded;
}

}  // namespace aftertrace::clients::codex
