"""Interrupted work is finished later, and what was lost or refused is said."""

import pytest

from guarding import judge, kinds, record_turn
from harness import github_token
from transcripts import Transcript


def test_the_next_import_signs_what_a_killed_one_stored(home):
    Transcript(home).prompt("go").call("ls").save()
    home.run("import")
    (home.store / "heads" / "s1.json").unlink()
    home.run("import")
    assert home.json("verify")["sessions"][0]["state"] == "signed"


def lose_a_call(home, session):
    home.store.symlink_to(home.path / "disk")
    home.bash("rm -rf backups", session=session)
    (home.path / "disk").mkdir(mode=0o700)


def test_a_session_lost_whole_is_listed_with_a_gap(home):
    lose_a_call(home, "lost")
    record_turn(home, "later")
    assert {each["id"]: each["gaps"] for each in home.json("list")} == {"lost": 1, "later": 0}
    home.run("prune", "lost", "--yes")
    assert [each["id"] for each in home.json("list")] == ["later"]


def test_the_next_session_moves_a_loss_into_the_store(home):
    """The temporary folder does not outlive a restart."""
    lose_a_call(home, "lost")
    record_turn(home, "later")
    assert [record["body"] for record in home.records("lost")] == [{"reason": "lost_events", "events": 2}]
    assert list((home.path / "tmp").iterdir()) == []
    assert kinds(home.json("verify")["notes"]) == ["lost_events"]


def test_a_loss_note_does_not_name_a_secret(home):
    token = github_token()
    lose_a_call(home, token)
    assert not any(token in path.name for path in (home.path / "tmp").iterdir())
    assert [each["id"] for each in home.json("list")] == ["unknown"]


def test_a_line_of_a_newer_format_is_not_called_tampering(home):
    record_turn(home)
    home.log().write_text(home.log().read_text().replace('{"v":1,"seq":3,', '{"v":2,"seq":3,'))
    assert kinds(home.json("verify", status=1)["problems"]) == ["unreadable"]


def test_restore_points_to_undo(home):
    assert "aftertrace undo" in home.run("restore", status=2).stderr
    assert "aftertrace undo" in home.run("restore", "--help").stdout


PAST_THE_LIMITS = {
    "size": ("# padding\n" * 110_000, "larger than 1 MiB"),
    "dotted key": ("a" + ".a" * 200_000 + " = 1\n", "nested more than 32"),
    "quoted key": ('["a"' + '."=,#"' * 100_000 + "]\n", "nested more than 32"),
    "key after a string": ('a = ["""x"""", {b' + ".b" * 200_000 + " = 1}]\n", "nested more than 32"),
    "array": ("a = " + "[" * 100_000 + "]" * 100_000 + "\n", "nested value depth of 32"),
}


@pytest.mark.parametrize("name", ["config.toml", "rules.toml"])
@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_a_settings_file_past_its_limits_is_refused_and_recording_goes_on(home, name, case):
    text, cause = PAST_THE_LIMITS[case]
    home.configure(text, name)
    record_turn(home, calls=1)
    assert [record["kind"] for record in home.records()].count("result") == 1
    assert cause in home.run("check", status=2).stderr
    assert cause in judge(home, {"command": "ls"})


def test_dots_in_strings_and_comments_are_no_nesting(home):
    dots = "." * 100
    home.configure(f"# {dots}\n[redaction]\npatterns = ['x{dots}', \"y\\\"{dots}\", '''z\n{dots}''']\n")
    record_turn(home)
    home.run("check")
