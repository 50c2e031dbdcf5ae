#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The calls through which an agent talks to its person rather than acts: todos, plans and questions.
namespace aftertrace::call {

enum class DialogueKind : std::uint8_t { None, TodoList, TodoUpdate, Plan, Questions };

/// Edited is for an update that leaves the state as it was.
enum class TodoState : std::uint8_t { Pending, InProgress, Done, Edited, Dropped };

struct Todo {
    std::string text;
    TodoState state = TodoState::Pending;
};

struct Question {
    std::string text;
    std::vector<std::string> options;
    std::string answer;  ///< empty until there is one
};

struct Dialogue {
    DialogueKind kind = DialogueKind::None;
    std::vector<Todo> todos;  ///< the whole list, or the one that an update is about
    std::string plan;         ///< Markdown
    std::vector<Question> questions;
};

/// What it comes to in a line, such as "2 of 5 done: Add the tests". Empty if it holds nothing.
std::string subject_of(const Dialogue& dialogue);

}  // namespace aftertrace::call
