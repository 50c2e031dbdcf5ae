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
