"""The file of a person's resolutions is signed, and what is not sound in it counts for nothing."""

import json
import shutil

import pytest

from guarding import AGENT, STRANGER, kinds, record_turn, running_machine
from harness import github_token, random_text
from tampering import sign_with_own_key


def resolve_twice(home):
    """Leaves a secret that was first marked as none, and then as rotated."""
    home.bash("cat .env", f"API_TOKEN={random_text(32)}\n")
    record_turn(home)
    fingerprint = home.json("secrets")[0]["fingerprint"]
    home.run("resolve", fingerprint, "--as", "not-secret")
    home.run("resolve", fingerprint, "--as", "rotated")
    assert status_of(home) == "rotated" and home.json("verify")["ok"]
    return fingerprint


def status_of(home):
    return home.json("secrets")[0]["status"]


CHANGES = {
    "edit": (lambda a, b: [a, b.replace(b"rotated", b"not-secret")], "bad_signature"),
    "drop": (lambda a, b: [b], "dropped"),
    "cut": (lambda a, b: [a], "cut_tail"),
    "empty": (lambda a, b: [], "cut_tail"),
    "replay": (lambda a, b: [a, b, a], "reordered"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_verify_reports_a_change(home, change):
    resolve_twice(home)
    file = home.store / "resolutions.ndjson"
    edit, kind = CHANGES[change]
    file.write_bytes(b"".join(edit(*file.read_bytes().splitlines(keepends=True))))
    assert kinds(home.json("verify", status=1)["problems"]) == [kind]


def test_a_replayed_line_does_not_undo_a_later_one(home):
    resolve_twice(home)
    file = home.store / "resolutions.ndjson"
    file.write_bytes(file.read_bytes() + file.read_bytes().splitlines(keepends=True)[0])
    assert status_of(home) == "rotated"


def test_a_note_is_redacted(home):
    token = github_token()
    home.run("resolve", resolve_twice(home), "--as", "open", "--note", f"the new one is {token}")
    assert token.encode() not in home.stored_bytes() and b"the new one is [REDACTED:" in home.stored_bytes()


def test_in_system_mode_only_the_signer_s_lines_count_and_they_can_be_restored():
    with running_machine() as machine:
        agent = machine.agent
        resolve_twice(agent)
        file = agent.store / "resolutions.system.ndjson"
        lines = file.read_bytes().splitlines(keepends=True)
        assert json.loads(lines[0])["by"] == f"uid:{AGENT}"
        assert "another user's" in machine.ask(STRANGER, "resolve", user=AGENT, items=[])["error"]

        file.write_bytes(b"".join(lines) + sign_with_own_key(agent, {**json.loads(lines[0]), "seq": 3}))
        assert status_of(agent) == "rotated"
        assert kinds(agent.json("verify", status=1)["problems"]) == ["wrong_key"]

        shutil.rmtree(agent.store)
        assert "cut_tail" in kinds(agent.json("verify", status=1)["problems"])
        agent.run("restore")
        assert status_of(agent) == "rotated" and agent.json("verify")["ok"]
