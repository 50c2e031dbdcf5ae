import json
import shlex
import shutil
import subprocess
import time

import pytest

from harness import AFTERTRACE, CURRENT_VERSION, OLDER_VERSIONS

SAFE_SET = set("SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PermissionRequest "
               "SubagentStart SubagentStop PreCompact Stop".split())
MIDDLE_SET = SAFE_SET | {"PermissionDenied", "PostCompact", "StopFailure", "ConfigChange", "InstructionsLoaded"}
FULL_SET = MIDDLE_SET | {"PostToolBatch", "PreSkillShellCommand", "Interrupt", "DirectoryAdded"}
SETTINGS = ".claude/settings.json"


def command(text, **fields):
    return {"type": "command", "command": text, **fields}


THEIRS = {
    "zebra": 1.50,
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [command("lint"), command("echo aftertrace hook")]}, {"hooks": []}],
        "Stop": [{"hooks": [command("aftertrace check"), command("aftertrace hook Stop; notify"),
                            command("/opt/aftertrace-helper hook"), {"type": "prompt", "prompt": "Done?"}]}],
        "Notification": [],
    },
    "permissions": {"deny": ["Read(./.env)"]},
    "alpha": {"é": None},
}


def fake_claude(home, script):
    home.write("bin/claude", f"#!/bin/sh\n{script}\n").chmod(0o755)


@pytest.fixture
def home(home):
    home.env["PATH"] = str(home.path / "bin")
    fake_claude(home, f"echo '{CURRENT_VERSION} (Claude Code)'")
    return home


def settings(home):
    return json.loads((home.path / SETTINGS).read_bytes())


def entry(home, event="PreToolUse"):
    return settings(home)["hooks"][event][-1]["hooks"][0]


def backups(home):
    return list((home.path / ".claude").glob("*.bak"))


def test_printing_changes_nothing_and_matches_what_is_written(home):
    printed = json.loads(home.run("setup", env={"CLAUDECODE": "1"}).stdout)
    assert not (home.path / ".claude").exists()
    home.run("setup", "--write")
    assert settings(home) == printed
    assert (home.path / SETTINGS).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("version, events, exec_form", [
    ("2.0.77", SAFE_SET, False), ("2.1.99", SAFE_SET, False), ("2.1.100", MIDDLE_SET, False),
    ("2.1.357", MIDDLE_SET, False), ("2.1.358", FULL_SET, True),
    ("10.0.0-beta.1", FULL_SET, True)])
def test_writes_only_what_the_version_accepts(home, version, events, exec_form):
    home.run("setup", "--write", "--guard")
    fake_claude(home, f"echo '{version} (Claude Code)'")
    home.run("setup", "--write")
    assert set(settings(home)["hooks"]) == events
    assert ("args" in entry(home), "onFailure" in entry(home)) == (exec_form, exec_form)


@pytest.mark.parametrize("script", [None, "exit 1", "echo hello", "/bin/sleep 600 & wait", "exec /usr/bin/yes 1"])
def test_an_unknown_version_gets_the_safe_set(home, script):
    if script:
        fake_claude(home, script)
    else:
        (home.path / "bin/claude").unlink()
    started = time.monotonic()
    said = home.run("setup", "--write").stderr
    assert time.monotonic() - started < 100
    assert "unknown" in said and "safe set" in said
    assert set(settings(home)["hooks"]) == SAFE_SET
    assert shlex.split(entry(home)["command"]) == [str(AFTERTRACE), "hook", "PreToolUse"]


@pytest.mark.parametrize("indent, newline, mark", [(2, "\n", ""), ("\t", "\r\n", "\ufeff"), (4, "\n", "")])
def test_write_then_remove_restores_every_byte(home, indent, newline, mark):
    text = json.dumps(THEIRS, indent=indent, ensure_ascii=False).replace("1.5", "1.50") + "\n"
    original = (mark + text.replace("\n", newline)).encode()
    path = home.write(SETTINGS, original)
    home.run("setup", "--write", "--guard")
    assert list(settings(home)) == list(THEIRS)
    assert settings(home)["hooks"]["PreToolUse"][:2] == THEIRS["hooks"]["PreToolUse"]
    assert [(each.read_bytes(), each.stat().st_mode & 0o777) for each in backups(home)] == [(original, 0o600)]
    home.run("setup", "--remove")
    assert path.read_bytes() == original
    assert len(backups(home)) == 2


def test_a_second_write_or_remove_touches_nothing(home):
    home.run("setup", "--remove")
    assert not (home.path / ".claude").exists()
    home.run("setup", "--write")
    edited = settings(home)
    edited["hooks"]["Stop"].append({"hooks": [command("later")]})
    before = home.write(SETTINGS, json.dumps(edited)).stat()
    assert "up to date" in home.run("setup", "--write").stdout
    assert (home.path / SETTINGS).stat().st_ino == before.st_ino and not backups(home)


def test_replaces_the_entries_of_a_moved_binary_even_in_a_shared_group(home):
    stale = [command("'/old place/aftertrace' hook Stop"), command("theirs"), command("/x/aftertrace", args=["hook"])]
    home.write(SETTINGS, json.dumps({"hooks": {"Stop": [{"hooks": stale}]}}))
    home.run("setup", "--write")
    assert [[hook["command"] for hook in group["hooks"]] for group in settings(home)["hooks"]["Stop"]] == [
        ["theirs"], [str(AFTERTRACE)]]


def test_writes_through_a_symlink_in_the_configured_folder(home):
    target = home.write("dotfiles/claude.json", "{}")
    target.chmod(0o640)
    link = home.path / "elsewhere/settings.json"
    link.parent.mkdir()
    link.symlink_to("../dotfiles/claude.json")
    home.run("setup", "--write", env={"CLAUDE_CONFIG_DIR": str(link.parent)})
    assert link.is_symlink() and "hooks" in json.loads(target.read_text())
    assert target.stat().st_mode & 0o777 == 0o640
    assert list(target.parent.iterdir()) == [target] and not (home.path / ".claude").exists()


@pytest.mark.parametrize("content, cause", [
    (b'{"a": 1,\n}', "line 2"), (b"// mine\n{}", "line 1"), (b"[]", "object"), ("{}".encode("utf-16"), "UTF-8"),
    (b'{"hooks": []}', "hooks must be"), (b'{"hooks": {"Stop": {}}}', "hooks.Stop must be")])
def test_refuses_a_file_that_it_cannot_merge(home, content, cause):
    path = home.write(SETTINGS, content)
    said = home.run("setup", "--write", status=2).stderr
    assert cause in said and str(path) in said
    assert path.read_bytes() == content and not backups(home)


@pytest.mark.parametrize("arguments, env, cause", [
    (["--write"], {"CLAUDECODE": "1"}, "inside an agent"), (["--remove"], {"CLAUDECODE": "1"}, "inside an agent"),
    (["--write", "--remove"], {}, "combined"), (["--write", "--guard", "--no-guard"], {}, "not both"),
    (["--write", "--claude-version", "1.0.3"], {}, "update"), (["--write", "--claude-version", "x"], {}, "version")])
def test_refusals_leave_the_file_alone(home, arguments, env, cause):
    home.run("setup", "--write", "--guard")
    before = settings(home)
    assert cause in home.run("setup", *arguments, env=env, status=2).stderr
    assert settings(home) == before


def test_the_guard_stays_until_it_is_turned_off(home):
    folder = home.configure("[guard]\nhold_seconds = 900\n").parent
    home.run("setup", "--write", "--guard")
    guard = entry(home)
    assert guard["args"] == ["hook", "--guard", "--config", str(folder), "--home", str(home.path),
                             "--store", str(home.store), "PreToolUse"]
    assert (guard["timeout"], guard["onFailure"]) == (960, "block")
    assert entry(home, "Stop")["args"] == ["hook", "--store", str(home.store), "Stop"]

    home.run("setup", "--write", env={"XDG_CONFIG_HOME": "/elsewhere", "AFTERTRACE_DIR": "/elsewhere"})
    assert entry(home) == guard
    home.run("setup", "--write", "--no-guard")
    assert entry(home) == command(str(AFTERTRACE), args=["hook", "PreToolUse"], timeout=30)


def test_edit_diffs_are_turned_on_only_when_asked_for(home):
    home.run("setup", "--write")
    assert "bashEditDiffEnabled" not in settings(home)
    home.run("setup", "--write", "--bash-edit-diff")
    assert settings(home)["bashEditDiffEnabled"] is True


def test_prefers_a_link_on_path_to_the_folder_that_it_points_into(home):
    (home.path / "bin/aftertrace").symlink_to(AFTERTRACE)
    home.run("setup", "--write")
    assert entry(home)["command"] == str(home.path / "bin/aftertrace")


def test_finds_its_own_entries_under_an_awkward_name(home):
    program = home.path / "it's \"my\" $tools; (x)" / "renamed"
    program.parent.mkdir()
    shutil.copy(AFTERTRACE, program)
    for flag in "--write", "--write", "--remove":
        subprocess.run([program, "setup", flag, "--claude-version", OLDER_VERSIONS[0]], env=home.env, check=True)
        assert len(settings(home).get("hooks", {}).get("Stop", [])) == (flag == "--write")
