#include "call/dialogue.h"

#include <algorithm>
#include <array>

#include "base/result.h"
#include "base/text.h"

namespace aftertrace::call {
namespace {

constexpr std::array kTodoStateWords{"to do", "started", "done", "edited", "dropped"};
static_assert(kTodoStateWords.size() == static_cast<std::size_t>(TodoState::Dropped) + 1);

std::string progress_of(const std::vector<Todo>& todos) {
    const auto done = std::ranges::count(todos, TodoState::Done, &Todo::state);
    auto next = std::ranges::find(todos, TodoState::InProgress, &Todo::state);
    if (next == todos.end()) {
        next = std::ranges::find(todos, TodoState::Pending, &Todo::state);
    }
    const std::string count = fmt::format("{} of {} done", done, todos.size());
    return next == todos.end() ? count : count + ": " + next->text;
}

std::string_view first_line_of_plan(std::string_view plan) {
    plan.remove_prefix(std::min(plan.size(), plan.find_first_not_of("# \r\n")));
    return plan.substr(0, plan.find('\n'));
}

}  // namespace

std::string subject_of(const Dialogue& dialogue) {
    if (dialogue.kind == DialogueKind::TodoUpdate && !dialogue.todos.empty()) {
        const Todo& todo = dialogue.todos.front();
        return fmt::format("{}: {}", kTodoStateWords[static_cast<std::size_t>(todo.state)], todo.text);
    }
    if (dialogue.kind == DialogueKind::TodoList && !dialogue.todos.empty()) {
        return progress_of(dialogue.todos);
    }
    if (!dialogue.questions.empty()) {
        return dialogue.questions.front().text;
    }
    return std::string(first_line_of_plan(dialogue.plan));
}

}  // namespace aftertrace::call
