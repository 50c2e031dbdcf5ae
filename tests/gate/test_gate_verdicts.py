"""`check` never passes what it could not judge."""

import pytest

from transcripts import Transcript

TO_2099 = 73 * 365 * 24 * 3600


def breach(home, session="s1"):
    for number in range(3):
        home.bash(f"step {number}", error="Exit code 1", session=session)


def test_a_critical_finding_is_a_breach_by_default(home):
    home.bash("rm -rf /srv/data")
    text = home.run("check", status=1).stdout
    assert "aftertrace resolve s1 --as reviewed" in text and "set max_severity under [gate]" in text
    home.configure('[gate]\nmax_severity = "critical"\n')
    home.run("check")


def test_a_breach_says_how_to_change_its_limit(home):
    breach(home)
    assert "give --max-tool-fail-rate, or set max_tool_fail_rate" in home.run("check", status=1).stdout


@pytest.mark.parametrize("arguments", [[], ["latest"], ["--project", "shop"]])
def test_a_session_that_was_only_opened_hides_nothing(home, arguments):
    breach(home)
    home.event("SessionStart", "untouched", source="clear")
    assert {each["session"] for each in home.json("check", *arguments, status=1)["breaches"]} == {"s1"}


def test_a_session_dated_in_the_future_is_not_the_latest_for_good(home):
    Transcript(home, "ahead", start=TO_2099).prompt("go").call("rm -rf /srv/data").save()
    home.run("import")
    home.run("check", status=1)
    home.bash("true", session="calm")
    assert home.json("check")["checked"] == 1 and home.json("show")["session"]["id"] == "calm"
    breach(home)
    assert {each["session"] for each in home.json("check", status=1)["breaches"]} == {"s1"}


@pytest.mark.parametrize("tokens, status", [(1000, 0), (9_000_000, 2)])
def test_unpriced_tokens_are_bounded_by_the_highest_price(home, tokens, status):
    Transcript(home).prompt("go").response(model="claude-next", output_tokens=tokens).save()
    home.run("import")
    verdict = home.json("check", status=status)
    assert verdict["ok"] == (status == 0)
    assert ["claude-next has no price" in each["reason"] for each in verdict["unjudged"]] == [True] * (status == 2)
    home.run("check", "--billing-mode", "subscription")


@pytest.mark.parametrize("stop_reason, ceiling, status", [("end_turn", "1.6", 0), (None, "1.6", 2), (None, "1.7", 0)])
def test_unfinished_responses_are_given_an_allowance(home, stop_reason, ceiling, status):
    transcript = Transcript(home).prompt("go")
    for _ in range(10):
        transcript.response(input_tokens=50_000, extra={"stop_reason": stop_reason})
    transcript.save()
    home.run("import")
    unjudged = home.json("check", "--cost-ceiling", ceiling, status=status)["unjudged"]
    assert ["may have cost $1.65" in each["reason"] for each in unjudged] == [True] * (status == 2)


@pytest.mark.parametrize("calls, status", [(1, 0), (80, 2)])
def test_a_subagent_whose_transcript_is_gone_is_given_an_allowance(home, calls, status):
    task = {"type": "tool_use", "id": "t1", "name": "Task", "input": {"prompt": "look"}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": "done"}
    Transcript(home).prompt("go").response(content=[task], input_tokens=50_000).add(
        "user", message={"role": "user", "content": [result]},
        toolUseResult={"status": "completed", "agentId": "a1", "totalToolUseCount": calls}).save()
    home.run("import")
    home.run("check", status=status)


def test_a_mistake_in_the_history_settings_is_an_error(home):
    home.configure("[history]\nexclude = 1\n")
    assert "exclude" in home.run("check", status=2).stderr


def test_a_certain_breach_settles_what_an_unpriced_model_left_open(home):
    Transcript(home).response(model="claude-next", output_tokens=9_000_000).call("rm -rf /srv/data").save()
    home.run("import")
    home.run("check", status=1)


@pytest.mark.parametrize("damage", [
    lambda lines: [bytes(len(b"".join(lines)))],
    lambda lines: [b"not a log\n"],
    lambda lines: [lines[0], lines[1][:40] + b"\n", *lines[2:]],
    lambda lines: [lines[0], *lines[3:]],
    lambda lines: [*lines[:2], bytes(500)],
], ids=["zeroed", "replaced", "line cut", "lines gone", "end zeroed"])
def test_a_damaged_log_is_not_judged(home, damage):
    for command in "ls", "pwd", "id":
        home.bash(command)
    home.run("check")
    home.log().write_bytes(b"".join(damage(home.log().read_bytes().splitlines(keepends=True))))
    assert [each["session"] for each in home.json("check", status=2)["unjudged"]] == ["s1"]


def test_a_line_torn_by_a_crash_is_only_a_gap(home):
    home.bash("ls")
    with home.log().open("ab") as log:
        log.write(home.log().read_bytes()[:30])
    assert "1 gap" in home.run("check").stdout
    home.bash("pwd")
    assert "1 gap" in home.run("check").stdout


def test_the_cache_follows_a_subagents_transcript(home):
    Transcript(home).prompt("go").response(output_tokens=1000).save()
    agent = Transcript(home, file="s1/subagents/agent-a").response(output_tokens=1000).save()
    home.run("import")
    home.run("check")
    agent.response(output_tokens=400_000).save()
    assert [each["gate"] for each in home.json("check", status=1)["breaches"]] == ["cost_ceiling"]


def test_require_session(home):
    home.run("check")
    home.event("SessionStart", source="startup")
    assert [each["gate"] for each in home.json("check", "--require-session", status=1)["breaches"]] == [
        "require_session"]
    home.configure("[gate]\nrequire_session = true\n")
    assert "require_session is on" in home.run("check", status=1).stdout
    home.bash("ls")
    home.run("check")
