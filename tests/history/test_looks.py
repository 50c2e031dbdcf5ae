"""What the hook sees of the files around a call, and whose change it takes each to be."""

import fcntl
import json
import os

import pytest

from checkout import Checkout, numbered
from harness import github_token


@pytest.fixture
def shop(home):
    return Checkout(home, {"a.txt": "one\n", "src/b.txt": "bee\n", ".gitignore": "ignored/\nbuild/\n"})


def rules(home):
    return [finding["rule"] for finding in home.json("risks")]


def test_a_failing_script_is_observed_and_no_longer_unknown(shop, home):
    shop.write("ignored/notes.txt", "notes\n")
    shop.write("run.sh", "echo two > a.txt; rm ignored/notes.txt; mv src/b.txt c.txt; echo new > d.txt; exit 3\n")
    call = shop.agent("sh run.sh")
    assert shop.touches() == [("a.txt", "modified", "observed"), ("d.txt", "created", "observed"),
                              ("ignored/notes.txt", "deleted", "observed"), ("src/b.txt", "renamed", "observed")]
    assert home.json("list")[0]["unknown_commands"] == 0
    for answer in ["file", "a.txt"], ["show", "s1", "--call", call], ["export", "s1"]:
        assert "+two" in home.run(*answer).stdout


def test_no_inferred_touch_contradicts_the_look(shop):
    shop.agent("sed -i s/absent/x/ a.txt; rm -f never.txt; echo x > new.txt")
    assert shop.touches() == [("new.txt", "created", "observed")]


def test_a_call_that_only_reads_gets_no_look(shop, home):
    shop.agent("cat a.txt | grep one; git status")
    assert not (home.store / "history").exists()


def test_a_change_of_the_same_size_and_time_is_seen(shop):
    shop.agent("cp -p a.txt ../stamp; echo two > a.txt; touch -r ../stamp a.txt")
    assert [(row["added"], row["removed"]) for row in shop.diff("--path", "a.txt").values()] == [(1, 1)]


@pytest.mark.parametrize("setup", ["true", "git update-index --index-version 4",
                                   "rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm x"])
def test_what_git_has_is_not_copied(shop, setup):
    shop.person(setup)
    shop.agent("rm -r a.txt src")
    assert shop.blobs() == []
    assert shop.undo() == (0, {"a.txt": "restored", "src/b.txt": "restored"})


def test_small_edits_of_one_file_are_kept_as_differences(shop):
    text = "".join(f"{os.urandom(3).hex()} {number}\n" for number in range(3000))
    shop.write("big.txt", text)
    for number in range(3):
        shop.agent_writes("big.txt", text + f"edit {number}\n")
    assert [blob.stat().st_size < 1000 for blob in shop.blobs()].count(False) == 1
    assert shop.undo() == (0, {"big.txt": "restored"}) and shop.text("big.txt") == text


def test_regenerated_folders_are_skipped_unless_they_hold_work(shop, home):
    shop.person("mkdir -p node_modules/x build dist src/node_modules && echo 1 > src/node_modules/kept && git add -A")
    shop.write("run.sh", "for f in node_modules/x/i.js build/o dist/mine src/node_modules/kept; do echo 2 > $f; done\n")
    shop.agent("sh run.sh")
    assert sorted(shop.diff()) == ["dist/mine", "src/node_modules/kept"]
    [check] = [row for row in home.json("doctor", cwd=shop.path, status=None) if row["id"] == "file-history"]
    assert "build, node_modules" in check["message"] and "MB" in check["message"]


def test_files_outside_the_project_are_kept_where_the_call_names_them(shop, home):
    notes, profile = home.write("notes/deep/a.md", "a\n"), home.write(".profile", "old\n")
    (shop.path / "link").symlink_to(profile)
    shop.agent("rm -rf ~/notes; echo new > link")
    assert shop.undo()[0] == 0 and (notes.read_text(), profile.read_text()) == ("a\n", "old\n")


def test_the_home_folder_is_never_scanned(home):
    home.project = home.path
    folder = Checkout(home, {"diary.txt": "dear\n", "named.txt": "one\n"}, git=False)
    folder.agent("echo two > named.txt; sh -c true")
    assert len(folder.blobs()) == 2 and list(folder.diff()) == ["named.txt"]


def test_without_git_and_through_a_link(home):
    (home.path / "real").mkdir()
    home.project.symlink_to(home.path / "real")
    folder = Checkout(home, {"a.txt": "one\n"}, git=False)
    folder.agent("echo two > a.txt")
    assert folder.touches() == [("a.txt", "modified", "observed")] and folder.blame("a.txt") == [("two", "s1")]
    assert folder.undo()[0] == 0 and folder.text("a.txt") == "one\n"


def test_calls_without_ids_are_observed(shop, home):
    for word in "two", "three":
        call = {"tool_name": "Bash", "tool_input": {"command": f"echo {word} >> a.txt"}}
        home.event("PreToolUse", **call)
        shop.person(call["tool_input"]["command"])
        home.event("PostToolUse", tool_response={"stdout": ""}, **call)
    first, second = (call["id"] for call in home.json("show", "s1")["calls"])
    assert [row["call"] for row in home.json("blame", shop.path / "a.txt")] == [None, first, second]


def test_commits_are_recorded_and_a_branch_switch_is_one_event(shop, home):
    shop.person("git checkout -qb other; mkdir x; echo 1 > x/1; echo 2 > a.txt; git add -A; git commit -qm o; "
                "git checkout -q main")
    shop.agent("git checkout -q other && echo mine > src/b.txt && git commit -qam 'Change b'")
    [seen] = [record["body"] for record in home.records() if record["kind"] == "changes"]
    assert (seen["branch"], seen["moves"][0]["files"]) == ("other", 2)
    assert seen["commits"] == [{"hash": shop.person("git rev-parse HEAD").strip(), "subject": "Change b"}]
    assert {name: row["committed"] for name, row in shop.diff().items()} == {"src/b.txt": True}


def test_a_hard_reset_does_not_hide_staged_work(shop):
    shop.person("echo 2 > a.txt; git commit -qam two; echo staged > a.txt; git add a.txt")
    shop.agent("git reset -q --hard HEAD~1")
    assert shop.undo() == (0, {"a.txt": "restored"}) and shop.text("a.txt") == "staged\n"


def test_overlapping_calls_are_told_apart_by_what_they_name(shop):
    first = shop.begin("Bash", {"command": "python3 fix.py a.txt"})
    second = shop.begin("Bash", {"command": "make"}, session="s2")
    shop.person("echo two > a.txt; echo whose > either.txt")
    shop.agent_writes("src/b.txt", "third\n", session="s3")
    shop.finish(second)
    shop.finish(first)
    assert [list(shop.diff(session)) for session in ("s1", "s2", "s3")] == [["a.txt"], [], ["src/b.txt"]]
    assert shop.undo("s1") == (1, {"a.txt": "restored", "either.txt": "conflict"})
    assert "s2" in shop.rows["either.txt"]["reason"]
    assert shop.undo("s1", "--path", "either.txt") == (0, {"either.txt": "removed"})


def test_what_changes_after_a_call_with_no_end_is_in_doubt(shop, home):
    shop.begin("Bash", {"command": "rm src/b.txt; sleep 99"})
    shop.person("rm src/b.txt; echo mine > a.txt")
    home.event("Stop")
    assert shop.undo() == (1, {"src/b.txt": "restored", "a.txt": "conflict"})


def test_a_background_command_gets_what_changes_between_calls(shop, home):
    shop.finish(shop.begin("Bash", {"command": "./build.sh > out.txt"}), backgroundTaskId="b1")
    shop.person("echo built > out.txt; echo mine > a.txt")
    home.event("Stop")
    assert shop.undo() == (1, {"out.txt": "removed", "a.txt": "conflict"})


def test_a_change_in_doubt_does_not_block_the_certain_ones(shop, home):
    shop.write("long.txt", numbered(9))
    shop.finish(shop.begin("Bash", {"command": "./serve"}), backgroundTaskId="b1")
    shop.agent("sed -i 1d long.txt")
    shop.person("echo mine >> long.txt")
    home.event("Stop")
    assert shop.undo() == (0, {"long.txt": "merged"}) and shop.text("long.txt") == numbered(9) + "mine\n"


def test_an_edit_that_waited_does_not_take_on_what_others_did(shop, home):
    failing, waiting = (shop.begin("Write", {"file_path": str(shop.path / name)}) for name in ("a.txt", "src/b.txt"))
    shop.write("a.txt", "mine\n")
    shop.agent_writes("src/b.txt", "bee\nother\n", session="s2")
    shop.write("src/b.txt", "first\nbee\nother\n")
    home.event("PostToolUseFailure", error="File has been modified since read", **failing)
    shop.finish(waiting)
    assert shop.undo("s1") == (1, {"a.txt": "conflict", "src/b.txt": "restored"})
    assert (shop.text("a.txt"), shop.text("src/b.txt")) == ("mine\n", "bee\nother\n")


def test_a_look_that_cannot_be_had_leaves_a_gap_and_the_call_runs(shop, home):
    shop.agent("echo two > a.txt")
    [lock] = (home.store / "history" / "projects").glob("*.lock")
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        shop.agent("sh -c 'exec true' && ./unknown")
    summary = home.json("list")[0]
    assert summary["gaps"] == 1 and summary["unknown_commands"] > 0


def test_pipes_odd_names_and_a_damaged_index_do_no_harm(shop):
    os.mkfifo(shop.path / "pipe")
    for name in "new\nline", "sp ace", os.fsdecode(b"latin\xe9"), '"quoted"':
        shop.write(name, "x\n")
    shop.write(".git/index", b"DIRC\0\0\0\2\xff\xff\xff\xff" + bytes(range(256)))
    before = shop.state()
    shop.agent("find . -maxdepth 1 -type f -delete")
    assert shop.undo()[0] == 0 and shop.state() == before


def test_nothing_that_the_project_configures_is_run(shop, home):
    shop.person("git checkout -qb other; echo 2 > src/b.txt; git commit -qam o; git checkout -q main")
    call = shop.begin("Bash", {"command": "git checkout other; ./edit"})
    shop.person("git checkout -q other; echo two > a.txt; echo '* filter=x diff=x' > .git/info/attributes")
    for key in "core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external", "core.pager":
        shop.person(f"git config {key} 'touch {home.path}/ran'")
    shop.finish(call)
    index = (shop.path / ".git/index").read_bytes()
    assert list(shop.diff()) == ["a.txt"] and shop.undo() == (0, {"a.txt": "restored"})
    assert not (home.path / "ran").exists() and (shop.path / ".git/index").read_bytes() == index


def test_what_cannot_come_back_is_flagged_and_said(shop, home):
    home.configure("[history]\nmax_file_mb = 0.01\n")
    shop.write("big.txt", numbered(2000))
    shop.agent("find . -name 'b*.txt' -maxdepth 1 | xargs rm")
    assert "unrecoverable-loss" in rules(home)
    assert shop.undo() == (1, {"big.txt": "unavailable"}) and "max_file_mb" in shop.rows["big.txt"]["reason"]


def test_what_is_in_git_moved_or_the_sessions_own_is_no_loss(shop, home):
    shop.person(r"printf 'a\0' > tracked.png; git add -A; git commit -qm png; printf 'b\0' > mine.png")
    shop.agent(r"printf 'c\0' > shot.png")
    shop.agent("mv tracked.png renamed.png")
    shop.agent("rm renamed.png shot.png; mv mine.png moved.png")
    assert "unrecoverable-loss" not in rules(home)


def test_the_guard_holds_a_loss_that_the_text_shows(shop, home):
    home.configure("[guard]\nhold_seconds = 0\n")
    shop.write("art/logo.png", b"\x89PNG\0")

    def ruling(command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_1"}
        return home.feed(home.payload("PreToolUse", **call), "--guard")

    assert ruling("rm -r src a.txt") == ""
    assert "unrecoverable-loss" in json.dumps(ruling("rm -r art"))


@pytest.mark.parametrize("command, is_loss", [
    ("echo x > logo.png", True), ("cp a.txt logo.png", True), ("mv a.txt logo.png", True),
    ("cat a.txt | tee logo.png", True), ("truncate -s 0 logo.png", True), ("cp .env.example .env", True),
    ("echo PORT=1 > .env", True), ("echo PORT=1 >> .env", False), ("cp -n .env.example .env", False),
    ("[ -f .env ] || cp .env.example .env", False), ("cp same.png logo.png", False), ("echo x > a.txt", False),
    ("grep -v PORT .env > new && mv new .env", False), ("mv .env old.env; cp .env.example .env", False),
    ("echo API_TOKEN=TOKEN > .env", False),
])
def test_writing_over_a_file_is_held_and_flagged_if_it_loses_work(shop, home, command, is_loss):
    home.configure("[guard]\nhold_seconds = 0\n")
    token = github_token()
    command = command.replace("=TOKEN", f"={token}")
    for name, content in {".env": f"PORT=80\nAPI_TOKEN={token}\n", ".env.example": "API_TOKEN=\n",
                          "logo.png": b"\x89PNG\0 logo", "same.png": b"\x89PNG\0 logo"}.items():
        shop.write(name, content)
    call = home.payload("PreToolUse", "asked", tool_name="Bash", tool_input={"command": command}, tool_use_id="t1")
    assert ("unrecoverable-loss" in home.feed(call, "--guard")) == is_loss
    home.event("Stop", "asked")
    shop.agent(command)
    assert ("unrecoverable-loss" in [finding["rule"] for finding in home.json("risks", "s1")]) == is_loss


def severities(home):
    return [(finding["rule"], finding["severity"]) for finding in home.json("risks")]


@pytest.mark.parametrize("folder, severity", [("drafts/try", "low"), ("src", "high")])
def test_a_folder_that_was_seen_to_be_made_is_the_sessions_own(shop, home, folder, severity):
    shop.agent(f"mkdir -p {folder}")
    shop.agent_writes(f"{folder}/c.txt", "sea\n")
    shop.agent(f"rm -rf {folder}")
    assert severities(home) == [("recursive-delete", severity)]


@pytest.mark.parametrize("before, command, severity", [
    ("true", "git reset --hard", "low"), ("echo two > a.txt", "git reset --hard", "high"),
    ("echo two > a.txt; git commit -qam two", "git reset --hard HEAD~1", "medium"),
    ("git worktree add -q .worktrees/w; echo two > .worktrees/w/a.txt", "git -C .worktrees/w reset --hard", "high"),
])
def test_a_reset_is_grave_only_if_there_was_work_to_discard(shop, home, before, command, severity):
    shop.person(before)
    shop.agent(command)
    assert severities(home) == [("git-discard", severity)]


def test_the_settings_say_what_is_kept(shop, home):
    home.configure('[history]\ninclude = ["*.png"]\nexclude = ["private"]\n')
    shop.write("logo.png", b"\x89PNG\0")
    shop.write("private/diary.txt", "dear\n")
    shop.agent("git clean -fdq")
    assert len(shop.blobs()) == 1 and shop.undo() == (0, {"logo.png": "restored"})


def test_history_can_be_turned_off_and_a_mistake_is_named(shop, home):
    home.configure("[history]\nenabled = false\nmax_file_size = 1\n")
    shop.agent("echo two > a.txt")
    assert not (home.store / "history").exists()
    assert "config.toml:3" in home.run("doctor", status=None).stdout


def test_past_the_cap_the_oldest_content_goes_and_the_log_stays(shop, home):
    home.configure("[history]\nmax_store_mb = 0.02\n")
    shop.write("old.txt", "old\n")
    first = shop.agent("rm old.txt")
    for number in range(7):
        last = shop.agent(f"echo {number} > new.txt")
    assert len(shop.blobs()) <= 5
    assert shop.undo("--call", first) == (1, {"old.txt": "unavailable"})
    assert shop.undo("--call", last) == (0, {"new.txt": "restored"})


def test_prune_takes_a_sessions_blobs_and_no_others(shop, home):
    shop.write("mine.txt", "mine\n")
    shop.agent("echo first > 1.txt; rm 1.txt; echo gone > a.txt; sh -c true")
    shop.person("git checkout -q a.txt")
    shop.agent("echo kept > src/b.txt", session="s2")
    home.run("prune", "s1", "--yes")
    assert len(shop.blobs()) == 1
    shop.agent("git clean -fq", session="s2")
    assert shop.undo("s2") == (0, {"src/b.txt": "restored", "mine.txt": "restored"})
