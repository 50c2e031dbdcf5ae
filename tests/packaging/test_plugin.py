import json
import shlex

import pytest

from harness import BIN, CURRENT_VERSION, OLDER_VERSIONS, ROOT, SETUP

PLUGIN = ROOT / "packaging/plugin"
INSTALL = f"claude plugin marketplace add {shlex.quote(str(PLUGIN))} && claude plugin install aftertrace@aftertrace"


def test_names_the_safe_set_and_this_version(home):
    safe = json.loads(home.run("setup", "--claude-version", OLDER_VERSIONS[-1]).stdout)["hooks"]
    assert list(json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]) == list(safe)
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] in home.run("--version").stdout


@pytest.mark.parametrize("version, before, copies", [
    (CURRENT_VERSION, INSTALL, 1),
    *[(version, f"{INSTALL} && {SETUP}", 2) for version in (CURRENT_VERSION, *OLDER_VERSIONS)],
], ids=["alone", "both-current", *(f"both-{version}" for version in OLDER_VERSIONS)])
def test_each_call_shows_once(home, monkeypatch, version, before, copies):
    monkeypatch.setenv("PATH", f"{BIN}:{home.env['PATH']}")
    turns = [[{"tool": "Bash", "input": {"command": command}}] for command in ("echo same", "echo same", "ls missing")]
    truth = home.rig({"sessions": [{"prompt": "Only prompt", "turns": turns}]}, before=before, version=version)

    session = truth["results"][0]["session_id"]
    stored = [record for record in home.records(session) if (record["kind"], record["source"]) == ("call", "hook")]
    assert len(stored) == len(turns) * copies
    assert [call["outcome"] for call in home.json("show", session)["calls"]] == ["ok", "ok", "failed"]
    story = home.run("show", session).stdout
    assert story.count("Only prompt") == 1 and story.count("Settings:") <= 1
