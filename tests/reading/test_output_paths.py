"""`-o` never replaces what would be a loss."""

import os

import pytest

from harness import needs_recorder
from transcripts import Transcript

WRITERS = [pytest.param(lambda path: ["export", "-o", path], id="export"),
           pytest.param(lambda path: ["run", "-o", path, "--", "true"], id="run", marks=needs_recorder)]


def linked(home, make, target):
    make(target, home.path / "link")
    return home.path / "link"


def read_only(home):
    home.write("first.bundle", "earlier evidence").chmod(0o444)
    return home.path / "first.bundle"


def dotfile(home):
    (home.path / ".claude/settings.json").symlink_to(home.write("dotfiles/agent.json", "{}"))
    return home.path / "dotfiles/agent.json"


PROTECTED = {
    "log": lambda home, transcript: home.log(),
    "symlink to the log": lambda home, transcript: linked(home, os.symlink, home.log()),
    "hard link to the log": lambda home, transcript: linked(home, os.link, home.log()),
    "transcript": lambda home, transcript: transcript,
    "copy of a transcript": lambda home, transcript: home.write("Downloads/incident.txt", transcript.read_bytes()),
    "settings": lambda home, transcript: home.write(".claude/settings.json", "{}"),
    "project's settings": lambda home, transcript: home.write("shop/.claude/settings.local.json", "{}"),
    "settings kept elsewhere": lambda home, transcript: dotfile(home),
    "state file": lambda home, transcript: home.write(".claude.json", "{}"),
    "our settings": lambda home, transcript: home.configure("[gate]\n"),
    "write-protected": lambda home, transcript: read_only(home),
}


@pytest.fixture
def transcript(home):
    saved = Transcript(home).prompt("go").call("ls").save()
    home.run("import")
    return saved.path


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("kind", PROTECTED)
def test_it_is_refused_and_untouched(home, transcript, writer, kind):
    path = PROTECTED[kind](home, transcript)
    before = path.read_bytes(), path.stat().st_mode
    assert "cannot write" in home.run(*writer(path), status=2).stderr
    assert (path.read_bytes(), path.stat().st_mode) == before


@pytest.mark.parametrize("writer", WRITERS)
def test_a_dangling_link_makes_no_file_in_the_store(home, transcript, writer):
    home.run(*writer(linked(home, os.symlink, home.store / "new")), status=2)
    assert not (home.store / "new").exists()


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["events.jsonl", "settings.json", "shop/.claude/worktrees/fix/report.md"])
def test_an_earlier_output_is_replaced(home, transcript, writer, name):
    path = home.write(name, "earlier")
    for _ in range(2):
        home.run(*writer(path))
    assert path.read_text() != "earlier"
