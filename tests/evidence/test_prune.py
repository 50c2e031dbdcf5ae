"""Pruning on a full disk and among live hooks, and what must stay deleted."""

import shlex
import subprocess
import threading

import pytest

from guarding import kinds, record_turn, running_machine
from harness import AFTERTRACE, has_namespaces, random_text, require
from transcripts import Transcript


@pytest.mark.parametrize("flags, status", [([], 1), (["--json"], 1), (["--dry-run"], 0)])
def test_a_prune_that_was_not_confirmed_says_so_in_its_status(home, flags, status):
    record_turn(home)
    home.run("prune", "s1", *flags, status=status)
    assert home.log().exists()


def test_a_resumed_session_does_not_bring_back_what_was_pruned(home):
    """Neither the hook nor a reader takes the earlier lines from the transcript again. Later ones are kept."""
    old, new = random_text(8), random_text(8)
    transcript = Transcript(home).prompt(old).call("cat diary", old).save()
    home.run("import")
    home.run("prune", "s1", "--yes")
    transcript.prompt(new).lines[-1]["timestamp"] = "2099-01-01T00:00:00Z"
    home.event("SessionStart", source="resume", transcript_path=str(transcript.save().path))
    assert old not in home.run("show", "s1").stdout
    home.event("Stop", transcript_path=str(transcript.path))
    assert old.encode() not in home.stored_bytes() and new.encode() in home.stored_bytes()


def test_the_store_verifies_however_a_prune_falls_among_hooks(home):
    for _ in range(15):
        home.event("Stop")
        hooks = threading.Thread(target=lambda: [home.event("Stop") for _ in range(4)])
        hooks.start()
        home.run("prune", "s1", "--yes")
        hooks.join()
        home.event("Stop")
        assert home.json("verify")["problems"] == []


def test_prune_frees_a_full_disk_and_still_leaves_its_note(home):
    require(has_namespaces(), "bubblewrap with user namespaces")
    Transcript(home).prompt("go").call("ls", "x " * 9000).save()
    home.store.mkdir()
    cli = shlex.quote(str(AFTERTRACE))
    script = f"""{cli} import && ! cat /dev/zero > .aftertrace/fill && {cli} prune s1 --yes &&
                 ! test -e .aftertrace/sessions/s1 && {cli} verify && {cli} import"""
    done = subprocess.run(["bwrap", "--dev-bind", "/", "/", "--size", "262144", "--tmpfs", home.store, "sh", "-c",
                           script], env=home.env, cwd=home.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "pruned by uid:" in done.stdout and "1 pruned session" in done.stdout


def test_an_empty_log_is_not_old(home):
    """A kill or a full disk can leave one, and pruning it would bar the session for good."""
    Transcript(home).prompt("go").call("ls").save()
    home.write(".aftertrace/sessions/s1/events.ndjson", "")
    assert home.json("prune", "--older-than", "2020-01-01", "--yes")["sessions"] == []
    home.run("import")
    assert [each["tool_calls"] for each in home.json("list")] == [1]
    assert kinds(home.json("verify")["notes"]) == []


def test_in_system_mode_pruned_records_are_no_gap_when_a_folder_is_added_later():
    with running_machine() as machine:
        agent = machine.agent
        record_turn(agent)
        agent.run("prune", "s1", "--yes")
        agent.bash("cat /elsewhere/notes.txt")
        agent.event("DirectoryAdded", directory="/elsewhere")
        assert [each["gaps"] for each in agent.json("list")] == [0]


def test_in_system_mode_a_pruned_session_goes_on_with_its_chain():
    with running_machine() as machine:
        agent, word = machine.agent, random_text(8)
        for _ in range(2):
            agent.bash(f"echo {word}")
            agent.event("Stop")
            agent.run("prune", "s1", "--yes")
        record_turn(agent)
        agent.bash("echo unsigned")
        assert word.encode() not in agent.stored_bytes()
        assert [(each["tool_calls"], each["gaps"]) for each in agent.json("list")] == [(4, 0)]
        assert kinds(agent.json("verify")["notes"]) == ["pruned", "unsigned"]
        assert "0 imported, 2 unsigned" in agent.run("verify").stdout
        assert "restore s1" in agent.run("export", "s1", "--format", "bundle", status=2).stderr

        whole = agent.log().read_bytes()
        agent.log().write_bytes(whole.split(b"\n", 1)[1])
        assert kinds(agent.json("verify", status=1)["problems"]) == ["dropped"]
        agent.log().write_bytes(whole)

        agent.run("restore", "s1")
        assert agent.json("list")[0]["tool_calls"] == 6 and agent.json("verify")["notes"] == []
