"""Signed heads and `verify` in dev mode, short of tampering."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from guarding import kinds, record_turn
from tampering import delete_session, head_file, on_lines, on_records, rewrite


def tear(home):
    with home.log().open("ab") as log:
        log.write(b'{"v":1,"seq":99,"ts":"20')


def test_an_absent_store_verifies_and_stays_absent(home):
    assert home.json("verify")["sessions"] == []
    assert not home.store.exists()
    assert str(home.store) in home.run("verify").stderr
    assert "no such file, and no session" in home.run("verify", "nope.bundle", status=2).stderr
    assert "No such file" in home.run("verify", "--key", "nope.pub", status=2).stderr


@pytest.mark.parametrize("event", ["Stop", "SessionEnd"])
def test_the_head_is_signed_at_an_end_and_later_records_are_reported(home, event):
    home.bash("ls")
    assert home.json("verify")["sessions"][0]["state"] == "unsigned"
    home.event(event)
    signed = len(home.records())
    assert json.loads(head_file(home).read_text())["hash"] == home.records()[-1]["hash"]
    home.bash("ls")
    report = home.json("verify", "latest")
    assert (report["sessions"][0]["state"], report["sessions"][0]["signed_through"]) == ("partly_signed", signed)
    assert [note["message"] for note in report["notes"]] == [f"records {signed + 1} to {signed + 2} are unsigned"]
    assert "proves nothing against that agent" in home.run("verify", "s").stdout


def test_a_well_chained_record_after_the_last_signature_is_only_reported_as_unsigned(home):
    record_turn(home)
    on_records(lambda records: [*records, records[1]])(home)
    assert kinds(home.json("verify")["notes"]) == ["unsigned"]


def test_a_crashs_torn_line_is_not_tampering(home):
    record_turn(home)
    tear(home)
    assert kinds(home.json("verify")["notes"]) == ["torn_line"]
    record_turn(home)
    report = home.json("verify")
    assert (kinds(report["notes"]), report["sessions"][0]["state"]) == (["torn_line"], "signed")
    home.log().write_bytes(home.log().read_bytes().replace(b'"ts":"20\n', b'"ts":"2026\n'))
    assert kinds(home.json("verify", status=1)["problems"]) == ["inserted"]


def test_several_faults_are_each_placed(home):
    record_turn(home, calls=6)
    order = [1, 2, 3, 9, 10, 11, 5, 6, 10, 12]
    on_lines(lambda lines: [lines[seq - 1] for seq in order] + lines[12:])(home)
    assert [(problem["kind"], problem["seq"], problem["line"]) for problem in home.json("verify", status=1)["problems"]
            ] == [("reordered", 5, 7), ("repeated", 10, 9), ("dropped", 4, 4), ("dropped", 7, 4)]
    assert "records 7 to 8 were dropped" in home.run("verify", status=1).stdout


def test_a_rewritten_history_is_never_signed_again(home):
    record_turn(home)
    head = head_file(home).read_bytes()
    rewrite(home)
    record_turn(home)
    assert head_file(home).read_bytes() == head
    assert kinds(home.json("verify", status=1)["problems"]) == ["rewritten"]


def test_a_deleted_session_cannot_be_hidden_by_recording_it_again(home):
    record_turn(home)
    delete_session(home)
    assert kinds(home.json("verify", "s1", status=1)["problems"]) == ["deleted"]
    record_turn(home, calls=6)
    assert kinds(home.json("verify", status=1)["problems"]) == ["rewritten"]


def test_a_changed_head_or_key_is_found(home):
    record_turn(home)
    key = home.json("verify")["public_key"]
    assert home.json("verify", "--key", home.write("pinned", key + "\n"))["key_pinned"]
    assert kinds(home.json("verify", "--key", "ab" * 32, status=1)["problems"]) == ["wrong_key"]
    home.run("verify", "--key", "abc", status=2)
    head_file(home).write_text(head_file(home).read_text().replace('"seq":', '"seq":1'))
    assert kinds(home.json("verify", status=1)["problems"]) == ["bad_signature"]


def test_racing_turns_and_verifications_raise_no_alarm(home):
    record_turn(home)
    with ThreadPoolExecutor(6) as pool:
        jobs = [pool.submit(home.run, "verify") if index % 3 == 0 else pool.submit(record_turn, home, calls=1)
                for index in range(36)]
        for job in jobs:
            job.result()
    home.event("Stop")
    assert home.json("verify")["sessions"][0]["state"] == "signed"


def test_imported_records_are_signed_and_counted_apart(home):
    line = {"type": "user", "sessionId": "old", "uuid": "u1", "cwd": "/shop", "timestamp": "2026-01-02T03:04:05.000Z",
            "message": {"role": "user", "content": "hello"}}
    home.write(".claude/projects/-shop/old.jsonl", json.dumps(line) + "\n")
    home.run("import")
    record_turn(home)
    old, live = home.json("verify")["sessions"]
    assert (old["state"], old["witnessed"], old["imported"]) == ("signed", 0, len(home.records("old")))
    assert (live["witnessed"], live["imported"]) == (len(home.records()), 0)


def test_prune_leaves_a_signed_note(home):
    record_turn(home)
    home.run("prune", "s1", "--yes")
    report = home.json("verify")
    assert (report["sessions"][0]["state"], kinds(report["notes"])) == ("pruned", ["pruned"])
    note = home.store / "prunes" / "s1.json"
    text = note.read_text()
    note.write_text(text.replace('"by":"uid:', '"by":"uid:9'))
    assert kinds(home.json("verify", status=1)["problems"]) == ["bad_signature"]
    note.write_text(text)

    record_turn(home)
    assert home.json("verify")["sessions"][0]["state"] == "signed"
    delete_session(home)
    assert kinds(home.json("verify", status=1)["problems"]) == ["deleted"]


def test_dev_mode_has_no_copy_to_restore(home):
    assert "dev mode" in home.run("restore", status=2).stderr
