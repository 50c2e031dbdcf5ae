import json

from harness import github_token


def recorded(home, session="s1"):
    return [record["body"] for record in home.records(session) if record["kind"] == "settings"]


def test_records_sandbox_and_permissions_at_the_start_and_on_a_change(home):
    token = github_token()
    home.write(".claude/settings.json", json.dumps({
        "model": "private-model", "sandbox": {"enabled": True}, "permissions": {"allow": [f"Bash(login {token})"]}}))
    for event in "SessionStart", "UserPromptSubmit", "Stop":
        home.event(event)
    [first] = recorded(home)
    assert first["sandbox"] == {"enabled": True} and "sandbox on" in first["text"]

    home.write("shop/.claude/settings.json", json.dumps({"theme": "dark"}))
    home.event("ConfigChange")
    assert len(recorded(home)) == 1

    home.write("shop/.claude/settings.local.json", json.dumps({"sandbox": {"enabled": False}}))
    home.event("ConfigChange")
    home.event("Stop")
    [_, second] = recorded(home)
    assert second["changed"] == ["sandbox.enabled"] and "sandbox off" in second["text"]
    assert token.encode() not in home.stored_bytes() and b"private-model" not in home.stored_bytes()

    home.event("SessionStart", "s2")
    assert len(recorded(home, "s2")) == 1


def test_a_file_that_turns_invalid_loses_its_rules(home):
    path = home.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["WebFetch"]}}))
    home.event("SessionStart")
    path.write_text("{,")
    home.event("UserPromptSubmit")
    last = recorded(home)[-1]
    assert (last["permissions"], last["ignored"]) == ({}, [{"scope": "user", "path": str(path)}])


def test_a_second_hooks_copy_shows_once(home):
    home.event("SessionStart", source="startup")
    lines = home.log().read_text()
    home.log().write_text(lines + lines.replace('"seq":1,', '"seq":3,').replace('"seq":2,', '"seq":4,'))
    assert [mark["kind"] for mark in home.json("show")["marks"]] == ["start", "settings"]
