import json
import shlex
import shutil
import subprocess

import pytest

from harness import AFTERTRACE, CURRENT_VERSION, OLDER_VERSIONS, Home, random_text


def bash(command):
    return [{"tool": "Bash", "input": {"command": command}}]


@pytest.mark.parametrize("guard", ["", "--guard"])
@pytest.mark.parametrize("version", [CURRENT_VERSION, *OLDER_VERSIONS])
def test_records_from_an_awkward_path_and_deny_rules_still_hold(home, version, guard):
    program = home.path / "it's \"my\" $tools" / "aftertrace"
    program.parent.mkdir()
    shutil.copy(AFTERTRACE, program)
    home.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Bash(touch forbidden)"]}}))
    scenario = {"sessions": [{"prompt": "Go", "turns": [bash("touch allowed"), bash("touch forbidden")]}]}

    truth = home.rig(scenario, version=version,
                     before=f"{shlex.quote(str(program))} setup --write --bash-edit-diff {guard}")

    assert (home.project / "allowed").exists() and not (home.project / "forbidden").exists()
    live = [record for record in home.records(truth["results"][0]["session_id"]) if record["source"] == "hook"]
    assert {"session_start", "prompt", "call", "result", "stop"} <= {record["kind"] for record in live}
    assert [record["body"]["permissions"] for record in live if record["kind"] == "settings"] == [
        {"deny": ["Bash(touch forbidden)"]}]


def test_records_a_change_of_settings_and_nothing_else_from_them(home):
    home.configure("[history]\nenabled = false\n")  # which would keep the project's settings like any other file
    private = random_text(12)
    home.write("changed.json", json.dumps({"permissions": {"deny": ["WebFetch"]}, "env": {"NOTE": private}}))
    turns = [bash("mkdir sub && cd sub"), bash("echo ready")]
    change = {"type": "command", "command": f"cp {home.path}/changed.json {home.project}/.claude/settings.json"}
    home.write(".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [{"hooks": [change]}]}}))

    truth = home.rig({"sessions": [{"prompt": "Go", "turns": turns}]})

    records = home.records(truth["results"][0]["session_id"])
    changes = [record["body"]["changed"] for record in records if record["kind"] == "settings"]
    assert changes == [[], ["permissions.deny"]]
    assert private.encode() not in home.stored_bytes()


@pytest.mark.parametrize("version", [CURRENT_VERSION, OLDER_VERSIONS[0]])
def test_doctor_knows_whether_the_repository_roots_local_settings_apply(home, version):
    subprocess.run(["git", "init", "--quiet", home.path], check=True)
    home.write(".claude/settings.local.json", json.dumps({"permissions": {"deny": ["Bash(touch forbidden)"]}}))
    inner = Home(home.path / "inner")
    inner.rig({"sessions": [{"prompt": "Go", "turns": [bash("touch forbidden")]}]}, version=version)
    seen = inner.json("doctor", "--show-settings", "--project", inner.project, "--claude-version", version)
    assert ("deny" in seen["permissions"]) == (not (inner.project / "forbidden").exists())
