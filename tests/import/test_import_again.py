"""An import skips the sessions whose files are as it left them, and no others."""

import shutil

import pytest

from transcripts import Transcript


@pytest.fixture
def transcript(home):
    made = Transcript(home).prompt("go").call("ls").save()
    home.run("import")
    assert home.json("import")["records"] == 0
    return made


def calls(home):
    return sum(record["kind"] == "call" for record in home.records())


def test_a_transcript_that_grew_is_read(home, transcript):
    transcript.call("pwd").save()
    home.run("import")
    assert calls(home) == 2


def test_a_new_subagent_is_read(home, transcript):
    Transcript(home, file="s1/subagents/agent-a1").prompt("look").call("pwd").save()
    home.run("import")
    assert calls(home) == 2


def test_a_log_that_was_lost_is_filled_again(home, transcript):
    shutil.rmtree(home.log().parent)
    home.run("import")
    assert calls(home) == 1


def test_a_damaged_index_only_costs_time(home, transcript):
    home.write(".aftertrace/cache/@imported", b"s1 \xff\0\n\n ")
    assert home.json("import")["records"] == 0 and calls(home) == 1
