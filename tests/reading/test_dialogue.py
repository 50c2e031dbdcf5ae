"""Todos, plans and questions are summed up in words, not as JSON."""

import pytest

TODOS = [{"content": "Read the code", "status": "completed"}, {"content": "Write the tests", "status": "in_progress"},
         {"content": "Tidy up", "status": "pending"}]


@pytest.mark.parametrize("tool, asked, summary", [
    ("TodoWrite", {"todos": TODOS}, "1 of 3 done: Write the tests"),
    ("TodoWrite", {"todos": "not a list"}, '{"todos":"not a list"}'),
    ("TaskCreate", {"subject": "Port the parser", "description": "All of it"}, "to do: Port the parser"),
    ("TaskUpdate", {"taskId": "2", "status": "completed"}, "done: task 2"),
    ("TaskUpdate", {"taskId": "2", "addBlockedBy": ["1"]}, "edited: task 2"),
    ("ExitPlanMode", {"plan": "## Split the cart\n\n1. Move it"}, "Split the cart"),
    ("AskUserQuestion", {"questions": [{"question": "Which format?", "options": []}]}, "Which format?"),
])
def test_the_summary_of_a_call_that_talks_to_the_person(home, tool, asked, summary):
    home.event("PreToolUse", tool_name=tool, tool_input=asked, tool_use_id="toolu_1")
    assert summary in home.run("show").stdout


@pytest.mark.parametrize("client, tool, asked, summary", [
    ("codex", "update_plan", {"plan": [{"step": "Tidy up", "status": "pending"}]}, "0 of 1 done: Tidy up"),
    ("codex", "update_plan", {"plan": "not a list"}, '{"plan":"not a list"}'),
    ("codex", "request_user_input", {"questions": [{"id": "a", "question": "Which format?"}]}, ": Which format?"),
    ("codex", "request_user_input_async", {"questions": [{"title": "Which format?"}]}, ": Which format?"),
    ("gemini-cli", "write_todos", {"todos": [{"description": "Tidy up", "status": "completed"}]}, "1 of 1 done"),
    ("gemini-cli", "tracker_create_task", {"title": "Port the parser"}, "to do: Port the parser"),
    ("gemini-cli", "tracker_update_task", {"id": "a1b2c3", "status": "closed"}, "done: task a1b2c3"),
    ("gemini-cli", "exit_plan_mode", {"plan_filename": "cart.md"}, "The plan in `cart.md`"),
    ("gemini-cli", "ask_user", {"questions": [{"question": "Which format?"}]}, ": Which format?"),
])
def test_the_same_in_other_clients(home, client, tool, asked, summary):
    event = "PreToolUse" if client == "codex" else "BeforeTool"
    home.feed(home.payload(event, tool_name=tool, tool_input=asked), f"--client={client}")
    assert summary in home.run("show").stdout
