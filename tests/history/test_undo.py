"""Undo takes back what a session did, and loses nothing on the way."""

import shutil
import subprocess

import pytest

from checkout import Checkout, numbered, tree_state
from harness import AFTERTRACE, SANITIZED, require


@pytest.fixture
def shop(home):
    return Checkout(home, {"a.txt": "one\n", "conf/long.txt": numbered(20)})


def test_bytes_modes_links_and_folders_come_back_exactly(shop):
    shop.person(r"printf 'a\r\n\tb' > crlf; printf '\xe9\n' > latin; : > empty; echo x > run; chmod 750 run; "
                "ln -s a.txt link; mkdir -m 700 private void; echo p > private/p; echo f > swap")
    before = shop.state()
    shop.agent("rm -r crlf latin empty link private void swap; chmod 600 run; mkdir -p swap/new; echo n > swap/new/n; "
               "rm -r conf; echo file > conf; ln -sf run a.txt")
    after = shop.state()
    assert shop.undo()[0] == 0 and shop.state() == before
    assert shop.undo("--redo")[0] == 0 and shop.state() == after


def test_line_ends_that_git_converts_come_back(shop):
    shop.person("echo '*.bat eol=crlf' > .gitattributes; echo a > x.bat; git add -A; git commit -qm x; rm x.bat; "
                "git checkout -q x.bat; sleep 0.05; git update-index -q --really-refresh --force-write-index")
    shop.agent("rm x.bat")
    assert shop.undo() == (0, {"x.bat": "restored"}) and shop.text("x.bat") == "a\r\n"


def test_later_edits_are_kept_even_on_the_next_line(shop):
    shop.agent("sed -i 's/line 5$/agent/' conf/long.txt")
    shop.person("sed -i 's/line 6$/person/' conf/long.txt")
    shop.agent("sed -i '/line 15$/d' conf/long.txt")
    shop.agent("sed -i 's/line 19$/other/' conf/long.txt", session="s2")
    expected = numbered(20).replace("line 6\n", "person\n").replace("line 19\n", "other\n")
    for _ in range(2):
        assert shop.undo("s1")[0] == 0 and shop.text("conf/long.txt") == expected


def test_a_conflict_changes_nothing(shop):
    shop.agent("echo two > a.txt; echo new > b.txt")
    shop.person("echo three > a.txt; echo more >> b.txt")
    assert shop.undo() == (1, {"a.txt": "conflict", "b.txt": "conflict"})
    assert (shop.text("a.txt"), shop.text("b.txt")) == ("three\n", "new\nmore\n")


def test_what_the_session_did_not_make_stays(shop):
    shop.agent("mkdir made; echo new > made/theirs.txt")
    shop.person("echo mine > made/mine.txt")
    shop.agent("echo two > a.txt")
    assert shop.undo() == (0, {"made/theirs.txt": "removed", "a.txt": "restored"})
    assert shop.text("made/mine.txt") == "mine\n"


def test_a_persons_lines_in_a_file_that_the_session_made_and_deleted_come_back(shop):
    shop.agent("echo theirs > b.txt")
    shop.person("echo mine >> b.txt")
    shop.agent("rm b.txt")
    assert shop.undo() == (1, {"b.txt": "partial"}) and shop.text("b.txt") == "theirs\nmine\n"


def test_one_call_or_one_path(shop):
    first = shop.agent("echo two > a.txt")
    shop.agent("echo b > b.txt; rm conf/long.txt")
    assert shop.undo("--path", "conf") == (0, {"conf/long.txt": "restored"})
    assert shop.undo("--call", first[-3:]) == (0, {"a.txt": "restored"}) and shop.text("b.txt") == "b\n"


def test_without_a_terminal_or_yes_nothing_is_written(shop, home):
    shop.agent("echo two > a.txt")
    assert "a.txt" in home.run("undo", status=1).stdout and home.json("undo", status=1)[0]["written"] is False
    assert shop.text("a.txt") == "two\n"


def test_copies_leave_the_project_alone_and_replace_nothing(shop, home):
    shop.agent("echo two > a.txt; rm conf/long.txt; echo new > b.txt")
    shop.person("echo three > a.txt")
    now = shop.state()
    home.run("undo", "--to", "out")
    assert {name: content for name, (_, content) in tree_state(home.path / "out").items()} == {
        "a.txt": b"one\n", "conf": False, "conf/long.txt": numbered(20).encode()}
    home.run("undo", "--to", shop.path, "--path", shop.path / "a.txt", status=1)
    assert shop.state() == now


def test_undo_does_not_write_through_a_link(shop, home):
    outside = home.write("outside/long.txt", "two\n")
    shop.agent("echo two > conf/long.txt")
    shutil.rmtree(shop.path / "conf")
    (shop.path / "conf").symlink_to(outside.parent)
    assert shop.undo() == (1, {"conf/long.txt": "conflict"}) and outside.read_text() == "two\n"


def test_a_binary_file_that_was_moved_goes_back_and_one_that_was_made_stays(shop):
    shop.write("photo.png", b"\x89PNG\0mine")
    shop.agent(r"mkdir img; mv photo.png img/; printf 'new\0' > made.png")
    assert shop.undo() == (1, {"photo.png": "restored", "img/photo.png": "removed", "made.png": "unavailable"})
    assert (shop.path / "photo.png").read_bytes() == b"\x89PNG\0mine" and (shop.path / "made.png").exists()
    assert shop.undo("--redo") == (0, {"photo.png": "removed", "img/photo.png": "restored"})


@pytest.mark.parametrize("damage", ["gone", "cut", "flipped", "swapped"])
def test_a_bad_blob_is_unavailable_and_never_wrong(shop, damage):
    shop.write("b.txt", "the first\n")
    shop.write("c.txt", "the other\n")
    shop.agent("rm b.txt c.txt")
    blobs = shop.blobs()
    for blob, content, other in zip(blobs, *([blob.read_bytes() for blob in order] for order in (blobs, blobs[::-1]))):
        blob.unlink()
        if damage != "gone":
            blob.write_bytes({"cut": content[:-3], "flipped": content[:-2] + b"X\n", "swapped": other}[damage])
    assert shop.undo() == (1, {"b.txt": "unavailable", "c.txt": "unavailable"})
    assert not (shop.path / "b.txt").exists()


@pytest.mark.skipif(SANITIZED, reason="a sanitizer's runtime cannot be traced")
@pytest.mark.parametrize("syncs_allowed", [2, 3, 4])
def test_an_undo_that_is_killed_loses_nothing(shop, home, syncs_allowed):
    require(shutil.which("strace"), "strace")
    start = shop.state()
    shop.agent("echo two > a.txt; echo agent >> conf/long.txt; echo new > b.txt; echo z > conf/z; rm conf/z")
    shop.write("d.txt", "d\n")
    shop.agent("rm d.txt")
    end = shop.state()
    killer = ["strace", "-qq", "-o", "/dev/null", "-e", f"inject=fsync:signal=KILL:when={syncs_allowed}"]
    assert subprocess.run([*killer, AFTERTRACE, "undo", "--yes"], env=home.env, capture_output=True).returncode != 0
    assert shop.undo("--redo")[0] == 0
    assert {name: file for name, file in shop.state().items() if ".aftertrace-undo" not in name} == end
    assert shop.undo()[0] == 0 and shop.text("d.txt") == "d\n"
    assert {name: file for name, file in shop.state().items() if name != "d.txt"} == start


def test_an_agent_may_not_undo(shop, home):
    shop.agent("echo two > a.txt")
    assert "agent" in home.run("undo", "--yes", env={"CLAUDECODE": "1"}, status=2).stderr
    assert shop.text("a.txt") == "two\n"


@pytest.mark.parametrize("arguments, cause", [(["--redo"], "no undo"), (["--path", ""], "empty"), ([""], "empty"),
                                              (["s1", "--redo"], "--redo"), (["--call", "absent"], "absent")])
def test_a_request_that_makes_no_sense_is_an_error(shop, home, arguments, cause):
    shop.agent("echo two > a.txt")
    assert cause in home.run("undo", "--yes", *arguments, status=2).stderr and shop.text("a.txt") == "two\n"


def test_restore_points_to_undo(shop, home):
    shop.agent("rm a.txt")
    done = home.run("restore", "s1", status=None)
    assert "aftertrace undo" in done.stdout + done.stderr
