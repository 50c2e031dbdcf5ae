"""Every tampering against both modes, and the docs' table against the results."""

import os
import re
import shutil

import pytest

from guarding import record_approval, record_turn, running_machine
from harness import ROOT, Home
from tampering import TAMPERINGS, head_file

each_tampering = pytest.mark.parametrize("tamper, kind, seq, dev_catches", [row[1:] for row in TAMPERINGS],
                                         ids=[row[0] for row in TAMPERINGS])


def record_history(home, approver):
    record_turn(home)
    home.earlier_head = head_file(home).read_bytes()
    record_approval(home, approver)
    record_turn(home, calls=1)
    record_turn(home, "s2", calls=8)
    report = home.json("verify")
    assert [session["state"] for session in report["sessions"]] == ["signed", "signed"] and not report["notes"]
    shutil.copytree(home.store, home.path / "pristine")
    return home


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("dev"))
    return record_history(home, home)


@pytest.fixture(scope="module")
def system():
    with running_machine() as machine:
        yield record_history(machine.agent, machine.approver)


def verify_after(home, tamper):
    shutil.rmtree(home.store, ignore_errors=True)
    shutil.copytree(home.path / "pristine", home.store)
    tamper(home)
    for path in [home.store, *home.store.rglob("*")] if home.store.exists() else []:
        os.chown(path, home.path.stat().st_uid, -1)
    report = home.json("verify", status=None)
    home.run("verify", status=0 if report["ok"] else 1)
    return report


def assert_found(report, kind, seq):
    assert not report["ok"]
    first = report["problems"][0]
    assert (first["session"], first["kind"]) == ("s1", kind)
    assert seq is None or (first["seq"] == seq and str(seq) in first["message"])
    if kind in ("dropped", "reordered", "repeated", "inserted", "cut_tail"):
        assert len(report["problems"]) == 1


@each_tampering
def test_system_mode_catches_every_one(system, tamper, kind, seq, dev_catches):
    assert_found(verify_after(system, tamper), kind, seq)


@each_tampering
def test_dev_mode_catches_those_that_the_docs_say(dev, tamper, kind, seq, dev_catches):
    report = verify_after(dev, tamper)
    if dev_catches:
        assert_found(report, kind, seq)
    else:
        assert report["ok"]


def test_dev_mode_catches_a_change_to_any_part_of_a_line(dev):
    size = len((dev.path / "pristine/sessions/s1/events.ndjson").read_bytes())
    for offset in [*range(0, 420, 7), *range(size - 120, size, 7), size - 1]:
        def flip(home):
            data = bytearray(home.log().read_bytes())
            data[offset] ^= 1
            home.log().write_bytes(data)
        assert not verify_after(dev, flip)["ok"], offset


def test_the_docs_table_is_this_one():
    table = (ROOT / "docs" / "evidence.md").read_text().split("Only system mode catches these")[1]
    rows = re.findall(r"^\| (.+?) \| `(\w+)` \|$", table, re.MULTILINE)
    assert rows == [(name, kind) for name, _, kind, _, dev_catches in TAMPERINGS if not dev_catches]
