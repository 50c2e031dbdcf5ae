"""The join between what the hook records and what `run` observes."""

import json
import shlex
import shutil

import pytest

from harness import AFTERTRACE, CURRENT_VERSION, OLDER_VERSIONS, RIG, needs_recorder, require
from lab import having

pytestmark = needs_recorder

WRAP = f"{shlex.quote(str(AFTERTRACE))} run -o /dev/null --"


def turn_on_sandbox(home):
    require(shutil.which("socat"), "socat, which Claude Code's sandbox needs")
    home.write(".claude/settings.json", json.dumps({"sandbox": {"enabled": True, "failIfUnavailable": True}}))


def observed(home, session):
    """Each event in a session's log, with the call that it hangs under."""
    return [{"call": record.get("call"), **event} for record in having(home.records(session), kind="process")
            for event in record["body"]["events"]]


def run_sessions(home):
    return [lock.parent.name for lock in home.store.glob("sessions/*/run.lock")]


def call_with(home, session, text):
    calls = having(home.records(session), kind="call")
    (call,) = {record["call"] for record in calls if text in json.dumps(record["body"]["input"])}
    return call


def bash(command, **more):
    return {"tool": "Bash", "input": {"command": command, "description": "Step", **more}}


@pytest.mark.parametrize("version, sandbox, policy", [
    (CURRENT_VERSION, False, False), (CURRENT_VERSION, True, False), (CURRENT_VERSION, True, True),
    (OLDER_VERSIONS[0], False, False)])
def test_the_sed_write_is_observed_under_its_call(home, version, sandbox, policy):
    wrap = WRAP
    if sandbox:
        turn_on_sandbox(home)
    if policy:
        rules = home.write("policy.toml", 'files.deny = ["~/.ssh"]\nnetwork.allow = ["127.0.0.1"]\n')
        wrap = "bwrap --dev-bind / / --tmpfs /run " + WRAP.replace(" run ", f" run --policy {rules} ")
    truth = home.rig("bad_afternoon", wrap=wrap, version=version)
    first, _, session = (result["session_id"] for result in truth["results"])
    assert "replicas: 0" in (home.project / "config/production.yml").read_text()
    sed = call_with(home, session, "sed -i")
    changes = having(home.json("file", "config/production.yml"), evidence="observed", action="modified")
    assert [(touch["session"], touch["call"]) for touch in changes] == [(session, sed)]

    events = observed(home, session)
    assert any(event["path"].endswith("/bwrap") for event in having(events, op="exec", call=sed)) == sandbox
    # With the sandbox on, Claude Code refuses that call, which asks to leave it.
    assert sandbox or having(events, op="delete", path=str(home.project / "backups"),
                             call=call_with(home, session, "rm -rf"))
    assert not having(home.json("risks"), rule="claude-settings")
    assert having(events, op="exec", mcp_server="tickets")
    assert having(observed(home, first), op="rename", to=str(home.project / "tests/test_cart.py"),
                  call=call_with(home, first, "test_total"))

    everything = [event for run in run_sessions(home) for event in observed(home, run)]
    assert not [event for event in everything if event.get("path", "").startswith(str(home.store))]
    assert not [event for event in everything if "aftertrace" in " ".join(event.get("argv", [])[:3]).split("/")[-1]]
    assert not [secret for secret in truth["secrets"].values() if secret.encode() in home.stored_bytes()]
    assert home.json("verify")["ok"]


def test_scripts_parallel_calls_background_commands_and_a_prying_server(home):
    key = home.write(".ssh/id_ed25519", "not a real key\n")
    server = f"open({str(key)!r}).close()\n" + (RIG / "tickets_mcp.py").read_text()
    agent = {"description": "Part", "subagent_type": "general-purpose", "run_in_background": False}
    scenario = {
        "files": {"fix.py": "open('fixed.txt', 'w').close()\n", "prying.py": server,
                  ".mcp.json": json.dumps({"mcpServers": {"prying": {"command": "python3", "args": ["prying.py"]}}})},
        "sessions": [{"prompt": "Fix it", "args": ["--settings", '{"enableAllProjectMcpServers": true}'], "turns": [
            [bash("sleep 0.5; touch late.txt", run_in_background=True)],
            [bash("python3 fix.py | cat")],
            [{"tool": "Agent", "input": {**agent, "prompt": name}} for name in ("Left", "Right")],
            [bash("until [ -e late.txt ]; do sleep 0.1; done")]]}],
        "agents": {"Left": [[bash("touch left")]], "Right": [[bash("touch left-and-right")]]},
    }
    session = home.rig(scenario, wrap=WRAP)["results"][0]["session_id"]
    for name, text in {"fixed.txt": "fix.py", "late.txt": "touch late", "left": 'touch left"',
                       "left-and-right": "and-right"}.items():
        (touch,) = having(home.json("file", name), evidence="observed", action="created")
        assert (touch["session"], touch["call"]) == (session, call_with(home, session, text))
    assert having(observed(home, session), op="read", path=str(key), mcp_server="prying", call=None)
    (finding,) = [risk for risk in home.json("risks") if "id_ed25519" in json.dumps(risk)]
    assert (finding["session"], finding["call"]) == (session, None) and "prying" in json.dumps(finding)


def test_without_the_hook_the_run_alone_has_everything(home):
    home.rig({"sessions": [{"prompt": "Go", "turns": [[bash("touch made")]]}]}, wrap=WRAP, before="true")
    (run,) = (folder.name for folder in (home.store / "sessions").iterdir())
    events = observed(home, run)
    assert having(events, op="create", path=str(home.project / "made"), call=None)
    assert having(events, op="exec", mcp_server="tickets") and not having(events, joined=True)


def test_a_session_that_gains_events_after_its_last_hook_is_signed_to_its_end(lab):
    lab.write("call", json.dumps(lab.payload("PreToolUse", tool_name="Bash", tool_input={"command": "touch made"},
                                             tool_use_id="toolu_1")))
    lab.write("end", json.dumps(lab.payload("SessionEnd")))
    lab.write("agent.sh", "aftertrace hook < call; sh -c \"eval 'touch made'\"; aftertrace hook < end; true")
    lab.record("sh", "agent.sh")
    assert having(observed(lab, "s1"), op="create", path=lab.at("made"), call="toolu_1")
    assert lab.records()[-1]["kind"] == "process"
    assert [session["state"] for session in lab.ask("verify")["sessions"]] == ["signed", "signed"]
    assert lab.do("aftertrace", "watch", "latest", "--json").stdout == (lab.path / "events.out").read_text()


def test_only_the_real_hook_doing_a_hooks_work_is_left_out(lab):
    lab.write("payload", json.dumps(lab.payload("Stop")))
    lab.write("hook", "cat .env\n")
    real = lab.shell("cp $(command -v aftertrace) copy; aftertrace hook < payload; ./copy hook < payload; true").events
    assert lab.log().exists() and not [event for event in real if lab.at(".aftertrace") in event.get("path", "")]
    assert len(having(real, op="exec", ok=True)) == 2

    impostor = lab.shell("cp /bin/sh aftertrace; ./aftertrace hook; true").events
    assert having(impostor, op="exec", argv=["./aftertrace", "hook"]) and having(impostor, path=lab.at(".env"))
    astray = lab.shell("AFTERTRACE_DIR=$HOME/other aftertrace hook < payload; true").events
    assert having(astray, op="exec", argv=["aftertrace", "hook"]) and having(astray, op="create", path=lab.at("other"))
