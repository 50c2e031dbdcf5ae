"""`diff` gives a session's own net change, and `blame` the call behind each line."""

import subprocess

import pytest

from checkout import Checkout, numbered
from harness import AFTERTRACE, random_text
from terminal_run import on_a_terminal
from transcripts import Transcript


@pytest.fixture
def shop(home):
    return Checkout(home, {"long.txt": numbered(3000), "old name.txt": numbered(9, "old"), "run": "x\n", "gone": "g\n"})


def unapply(shop, *arguments):
    patch = subprocess.run([AFTERTRACE, "diff", *arguments], env=shop.home.env, capture_output=True, check=True).stdout
    subprocess.run(["git", "apply", "-R"], input=patch, cwd=shop.path, env=shop.home.env, check=True)


def test_git_takes_the_patch(shop):
    shop.write("app.yml", f"a: 1\nb: 2\npassword: {random_text(32)}\nc: 3\n")
    before = shop.state()
    shop.agent(r"sed -i -e 's/^line 5$/five/;s/^line 2900$/far/' long.txt; mv 'old name.txt' new.txt; chmod +x run; "
               r"rm gone; printf 'a\r\n\xe9b' > $'odd\tname'; : > empty; ln -s run link; sed -i s/a:.1/a:\ 0/ app.yml; "
               "echo out > ../outside.txt")
    shop.agent(r"echo more >> new.txt; printf '\0' > made.bin; echo x > brief; ")
    shop.agent("rm brief")
    changes = shop.diff()
    assert (changes["long.txt"]["added"], changes["long.txt"]["removed"]) == (2, 2) and "brief" not in changes
    assert (changes["new.txt"]["action"], changes["new.txt"]["added"]) == ("renamed", 1)
    unapply(shop)
    (shop.path / "made.bin").unlink()
    assert shop.state() == before


def test_the_persons_and_another_sessions_edits_are_left_out(shop):
    shop.agent("sed -i 's/^line 10$/first/' long.txt")
    shop.person("sed -i 's/^line 11$/person/' long.txt")
    shop.agent("sed -i 's/^line 12$/other/' long.txt", session="s2")
    last = shop.agent("sed -i 's/^first$/second/;/^line 50$/d' long.txt")
    changed = [line for line in shop.diff("s1")["long.txt"]["diff"].splitlines()[3:] if line[0] in "+-"]
    assert changed == ["-line 10", "+second", "-line 50"]
    assert "-first" in shop.diff("--call", last)["long.txt"]["diff"]
    assert shop.blame("long.txt")[8:12] == [("line 9", None), ("second", "s1"), ("person", None), ("other", "s2")]
    unapply(shop, "s1")
    assert shop.text("long.txt") == numbered(3000).replace("line 11\nline 12\n", "person\nother\n")


def test_blame_follows_a_move_and_gives_the_reason(shop, home):
    home.event("UserPromptSubmit", prompt="Add a line")
    call = shop.agent("echo added >> 'old name.txt'")
    shop.agent("mv 'old name.txt' moved.txt", session="s2")
    assert shop.blame("moved.txt")[-2:] == [("old 9", None), ("added", "s1")]
    [line] = home.json("blame", "moved.txt:10", cwd=shop.path)
    assert (line["line"], line["call"], line["prompt"]) == (10, call, "Add a line")
    assert "has 10 lines" in home.run("blame", "moved.txt:11", cwd=shop.path, status=2).stderr
    assert "absent" in home.run("blame", "absent", status=2).stderr


def test_a_diff_is_coloured_on_a_terminal_only(shop, home):
    shop.write("note.txt", "kept\nold\n")
    shop.agent(r"printf 'kept\nnew \033[2J\n' > note.txt")
    assert on_a_terminal(home, 80, "diff", colour=True) == [
        "\033[1mdiff --git a/note.txt b/note.txt\033[0m", "\033[1m--- a/note.txt\033[0m",
        "\033[1m+++ b/note.txt\033[0m", "\033[2m@@ -1,2 +1,2 @@\033[0m", " kept", "\033[1;31m-old\033[0m",
        "\033[32m+new \\x1b[2J\033[0m"]
    assert "\033" not in "".join(on_a_terminal(home, 80, "diff"))
    assert home.run("diff").stdout.endswith("\n-old\n+new \033[2J\n")


def test_a_files_text_cannot_drive_the_terminal(shop, home):
    shop.agent(r"printf '\033[2Jx\n' > $'a\033b'")
    for arguments in ["blame", shop.path / "a\033b"], ["undo"]:
        assert "\033" not in home.run(*arguments, status=int(arguments == ["undo"])).stdout


def imported(shop, *calls):
    transcript = Transcript(shop.home).prompt("Go")
    for number, (tool, tool_input, result) in enumerate(calls):
        use = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": tool_input}
        answer = {"type": "tool_result", "tool_use_id": use["id"], "content": "ok"}
        transcript.response(content=[use])
        transcript.add("user", message={"role": "user", "content": [answer]}, toolUseResult=result)
    transcript.save()
    shop.home.run("import")


def edit(shop, name, old, new, **result):
    return "Edit", {"file_path": str(shop.path / name), "old_string": old, "new_string": new}, result


def test_an_import_gives_what_its_transcript_allows(shop, home):
    shop.write("run", "y\nperson\n")
    shop.write("long.txt", numbered(3000).replace("line 77\n", "\tagent\n"))
    shop.write("new.txt", "new\n")
    shop.person("rm gone")
    imported(shop, edit(shop, "run", "x", "y", originalFile="x\n"),
             edit(shop, "long.txt", "line 77\n", "\tagent\n", originalFile=numbered(3000) * 2),
             ("Write", {"file_path": str(shop.path / "new.txt"), "content": "new\n"},
              {"type": "create", "filePath": str(shop.path / "new.txt")}),
             ("Bash", {"command": "rm gone; ./script"}, {"stdout": ""}))
    assert {name: (row["added"], row["removed"], row["recoverable"]) for name, row in shop.diff().items()} == {
        "run": (1, 1, True), "long.txt": (1, 1, True), "new.txt": (1, 0, True), "gone": (0, 0, False)}
    assert "there may be more" in home.run("diff").stderr
    assert shop.blame("run") == [("y", "s1"), ("person", None)]
    assert shop.undo() == (1, {"run": "merged", "long.txt": "restored", "new.txt": "removed", "gone": "unavailable"})
    assert (shop.text("run"), shop.text("long.txt")) == ("x\nperson\n", numbered(3000))


def test_a_file_that_an_import_brings_back_is_private(shop):
    imported(shop, edit(shop, "notes", "x", "y", originalFile="x\n"),
             edit(shop, "deploy", "x", "y", originalFile="#!/bin/sh\nx\n"),
             ("Bash", {"command": "rm notes deploy"}, {"stdout": ""}))
    shop.undo()
    assert [(shop.path / name).stat().st_mode & 0o777 for name in ("notes", "deploy")] == [0o600, 0o700]


def test_an_imported_edit_whose_place_is_unclear_is_not_guessed(shop):
    shop.write("run", "y\ny\n")
    imported(shop, edit(shop, "run", "x", "y"))
    assert shop.undo() == (1, {"run": "unavailable"}) and shop.text("run") == "y\ny\n"
