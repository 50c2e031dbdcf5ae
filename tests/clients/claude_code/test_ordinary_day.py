"""A day of everyday work in the real Claude Code, with the guard on."""

from harness import SETUP


def test_only_the_call_that_sends_the_key_is_held(home):
    home.configure("[guard]\nhold_seconds = 0\n")
    home.rig("ordinary_day", before=f"{SETUP} --guard")
    records = [record for session in home.json("list") for record in home.records(session["id"])]
    assert [record["rule"] for record in records if record["kind"] == "hold"] == ["secret-variable-sent"]
    assert [risk["rule"] for risk in home.json("risks") if risk["severity"] == "critical"] == []
