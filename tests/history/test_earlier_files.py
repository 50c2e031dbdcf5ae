"""The whole file that comes with each edit is kept once, outside the log, and still comes back."""

import json
import shutil

import pytest

from checkout import Checkout, numbered
from harness import github_token, random_text
from transcripts import Transcript


@pytest.fixture
def shop(home):
    return Checkout(home, {}, git=False)


class Work:
    """A transcript of calls that also happen to the project's file."""

    def __init__(self, shop, text, session="s1"):
        self.shop, self.path, self.count = shop, str(shop.write("app.txt", text)), 0
        self.transcript = Transcript(shop.home, session).prompt("Go")

    def add(self, tool, tool_input, content="ok", **fields):
        self.count += 1
        call = f"toolu_{self.transcript.session}{self.count:03}"
        use = {"type": "tool_use", "id": call, "name": tool, "input": {"file_path": self.path, **tool_input}}
        answer = {"type": "tool_result", "tool_use_id": call, "content": content}
        self.transcript.response(content=[use]).add("user", message={"content": [answer]}, **fields).save()
        return call

    def read(self):
        return self.add("Read", {}, toolUseResult={"type": "text", "file": {"content": self.shop.text("app.txt")}})

    def edit(self, old, new):
        return self.add("Edit", {"old_string": old, "new_string": new}, toolUseResult=edited(self.shop, old, new))


def edited(shop, old, new):
    before = shop.text("app.txt")
    shop.write("app.txt", before.replace(old, new))
    lines = [f"-{line}" for line in old.splitlines()] + [f"+{line}" for line in new.splitlines()]
    return {"oldString": old, "newString": new, "originalFile": before,
            "structuredPatch": [{"oldStart": 1, "newStart": 1, "lines": lines}]}


def file_before(shop, call, session="s1"):
    """With the file itself gone, so that nothing can be worked out from it."""
    (shop.path / "app.txt").unlink(missing_ok=True)
    copies = shop.home.path / "copies"
    shutil.rmtree(copies, ignore_errors=True)
    shop.undo(session, "--call", call, "--to", copies)
    return next((path.read_text() for path in copies.rglob("app.txt")), None)


def results(home, session="s1"):
    records = map(json.loads, home.log(session).read_text().splitlines())
    return [record["body"] for record in records if record["kind"] == "result"]


@pytest.mark.parametrize("lines, was_read, blobs", [(500, False, 2), (500, True, 1), (9000, True, 2)])
def test_every_earlier_version_comes_back_from_few_copies(shop, home, lines, was_read, blobs):
    work, versions = Work(shop, numbered(lines)), {}
    if was_read:
        work.read()
    for number in range(1, 7):
        if number == 4:
            shop.write("app.txt", shop.text("app.txt") + "by a person\n")
        before = shop.text("app.txt")
        versions[work.edit(f"line {number}0\n", f"edit {number}\n")] = before
    home.run("import")
    assert len(shop.blobs()) == blobs
    assert [set(body["output"]) for body in results(home)[was_read:]] == [{"structuredPatch"}] * 6
    assert (shop.diff()["app.txt"]["added"], shop.diff()["app.txt"]["removed"]) == (6, 6)
    assert shop.undo() == (0, {"app.txt": "merged"})
    assert shop.text("app.txt") == numbered(lines) + "by a person\n"
    assert {call: file_before(shop, call) for call in versions} == versions
    home.run("verify")


def test_a_copy_lasts_as_long_as_a_session_that_refers_to_it(shop, home):
    calls = {session: Work(shop, numbered(500), session).edit("line 7\n", "seven\n") for session in ("s1", "s2")}
    home.run("import")
    assert len(shop.blobs()) == 1
    home.run("prune", "s1", "--yes")
    assert file_before(shop, calls["s2"], "s2") == numbered(500)
    home.run("prune", "s2", "--yes")
    assert shop.blobs() == []


def test_with_history_off_the_first_version_stays_in_the_log(shop, home):
    home.write(".config/aftertrace/config.toml", "[history]\nenabled = false\n")
    work = Work(shop, numbered(500))
    work.edit("line 7\n", "seven\n")
    second = work.edit("line 8\n", "eight\n")
    home.run("import")
    assert not (home.store / "history" / "blobs").exists()
    assert ["originalFile" in body["output"] for body in results(home)] == [True, False]
    assert file_before(shop, second) == numbered(500).replace("line 7\n", "seven\n")


@pytest.mark.parametrize("revealing", ["a", "z"])
def test_a_secret_that_only_another_session_reveals_is_in_no_copy(shop, home, revealing):
    secret = random_text(32)
    Work(shop, numbered(500) + secret + "\n").edit("line 7\n", "seven\n")
    Transcript(home, revealing).prompt("Go").call("cat .env", f"API_TOKEN={secret}").save()
    home.run("import")
    assert secret.encode() not in home.stored_bytes()
    assert "[REDACTED:known:" in results(home)[0]["output"]["originalFile"]
    assert b'"scrub"' not in home.log().read_bytes()


def test_a_file_that_gains_a_secret_is_a_clue_to_the_next_edit(shop, home):
    work, token = Work(shop, numbered(500)), github_token()
    work.edit("line 7\n", f"token = {token}\n")
    work.edit("line 8\n", "eight\n")
    home.run("import")
    assert token.encode() not in home.stored_bytes()
    assert ["originalFile" in body["output"] for body in results(home)] == [False, True]


def test_a_secret_that_is_learnt_later_leaves_the_copy(shop, home):
    secret = random_text(32)
    work = Work(shop, numbered(500) + secret + "\n")
    work.edit("line 7\n", "seven\n")
    second = work.edit("line 8\n", "eight\n")
    home.run("import")
    assert secret.encode() in home.stored_bytes()
    home.run("scrub", "--stdin", input=secret)
    assert secret.encode() not in home.stored_bytes()
    assert file_before(shop, second).startswith(numbered(500).replace("line 7\n", "seven\n") + "[REDACTED:known:")


def test_a_hook_refers_to_the_copy_that_its_look_made(shop, home):
    path = shop.write("app.txt", numbered(500))
    call = shop.begin("Edit", {"file_path": str(path), "old_string": "line 7\n", "new_string": "seven\n"})
    home.event("PostToolUse", tool_response=edited(shop, "line 7\n", "seven\n"), **call)
    [result] = results(home)
    assert set(result["output"]) == {"structuredPatch"}
    assert result["earlier_file"]["id"] in [blob.name for blob in shop.blobs()]
    assert shop.undo() == (0, {"app.txt": "restored"}) and shop.text("app.txt") == numbered(500)


REMINDER = "\n\n<system-reminder>\nWhenever you read a file, take care.\n</system-reminder>\n"


@pytest.mark.parametrize("shown, content", [
    ("     9→a\n    10→\tb\n    11→" + REMINDER, "a\n\tb\n"), ("9\ta\n10\tb", "a\nb"),
    ("     9→a\n    11→b", None), ("     9→a\nand a note", None), ("     9→a" + REMINDER + "and a note", None)])
def test_a_file_with_numbered_lines_is_stored_as_hooks_see_it(shop, home, shown, content):
    Work(shop, "").add("Read", {}, shown)
    home.run("import")
    output = results(home)[0]["output"]
    if content is None:
        assert output == shown
    else:
        assert (output["file"]["content"], output["file"]["startLine"]) == (content, 9)


def test_a_file_that_is_read_again_is_stored_once_and_found_each_time(shop, home):
    work = Work(shop, numbered(500))
    reads = [work.read(), work.read()]
    edit = work.edit("line 7\n", "seven\n")
    home.run("import")
    assert home.log().read_text().count("line 499") == 1
    assert [call["output"]["file"]["content"] for call in home.json("show", "s1")["calls"][:2]] == [numbered(500)] * 2
    assert sorted(hit["call"] for hit in home.json("search", '"line 499"')) == reads
    assert home.json("search", '"line 501"') == []
    assert file_before(shop, edit) == numbered(500)


def test_each_read_of_a_secret_is_a_sighting(shop, home):
    secret = random_text(32)
    work = Work(shop, numbered(500) + secret + "\n")
    work.read(), work.read()
    Transcript(home, "z").prompt("Go").call("cat .env", f"API_TOKEN={secret}").save()
    home.run("import")
    assert [len(body["secrets"]) for body in results(home)] == [1, 1]
