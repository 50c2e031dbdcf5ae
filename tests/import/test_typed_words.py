"""What a person typed is a prompt wherever the transcript puts it, and nothing else is."""

import json

import pytest

from transcripts import Transcript


def queue(transcript, operation, content=None):
    transcript.add("queue-operation", operation=operation, **({"content": content} if content else {}))
    del transcript.lines[-1]["uuid"]
    return transcript


def shown(transcript):
    transcript.save().home.run("import")
    return transcript.home.json("show")


def prompts(transcript):
    return [prompt["text"] for prompt in shown(transcript)["prompts"]]


@pytest.fixture
def waiting(home):
    return queue(Transcript(home).prompt("go").call("ls"), "enqueue", "locally too").call("make")


def test_a_prompt_that_only_the_queue_holds(waiting):
    queue(queue(queue(waiting, "enqueue", "and lint"), "remove"), "remove").call("make lint")
    assert prompts(waiting) == ["go", "locally too", "and lint"]


def test_it_is_found_however_often_the_transcript_is_read(home, waiting):
    lines = queue(waiting, "remove").call("make test").prompt("thanks").lines
    for count in range(1, len(lines) + 1):
        home.write(waiting.relative, "".join(json.dumps(line) + "\n" for line in lines[:count]))
        home.run("import")
    assert [record["body"]["text"] for record in home.records() if record["kind"] == "prompt"] == [
        "go", "locally too", "thanks"]


@pytest.mark.parametrize("says_what", [False, True])
def test_one_that_has_an_attachment_too_is_told_once(waiting, says_what):
    queue(waiting, "remove", "locally too" * says_what)
    waiting.add("attachment", attachment={"type": "queued_command", "prompt": "locally too"}).call("make test")
    assert prompts(waiting) == ["go", "locally too"]


def test_one_that_waited_for_the_next_turn_is_told_once(waiting):
    queue(waiting, "enqueue", "and lint")
    queue(queue(waiting, "dequeue").prompt("locally too").call("make test"), "remove").call("make lint")
    assert prompts(waiting) == ["go", "and lint", "locally too"]


@pytest.mark.parametrize("how", ["taken back", "crashed"])
def test_one_that_never_reached_the_model_is_no_prompt(waiting, how):
    if how == "taken back":
        queue(waiting, "popAll", "locally too")
    queue(waiting.prompt("again"), "remove").call("make test")
    assert prompts(waiting) == ["go", "again"]


@pytest.mark.parametrize("text, typed", [("and test it", True), ("Tool loaded.", False),
                                         ("<system-reminder>Be brief.</system-reminder>", False)])
def test_a_remark_on_allowing_a_call(home, text, typed):
    transcript = Transcript(home).prompt("go").call("make")
    transcript.lines[-1]["message"]["content"].append({"type": "text", "text": text})
    assert prompts(transcript) == ["go"] + [text] * typed


def test_a_pasted_image_alone(home):
    assert prompts(Transcript(home).prompt("look").prompt([{"type": "image"}])) == ["look", "[Image]"]


@pytest.mark.parametrize("text, kind", [
    ("Operation stopped by hook: another session is active", "other"),
    ("Stop hook feedback:\nrun the tests first", "other"),
    ("<agent-notification>\n<agent-id>a1</agent-id>\n<status>completed</status>\n</agent-notification>",
     "notification"),
])
def test_what_hooks_and_tasks_say_is_a_mark(home, text, kind):
    session = shown(Transcript(home).prompt("go").prompt(text))
    assert (len(session["prompts"]), [mark["kind"] for mark in session["marks"]]) == (1, [kind])
