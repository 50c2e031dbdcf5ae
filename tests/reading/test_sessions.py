"""list, show, check, prune and demo."""

import json
from datetime import datetime

import pytest

from harness import random_text
from transcripts import Transcript


def record_calls(home, ok, failed, session="s1"):
    for number in range(ok + failed):
        home.bash(f"step {number}", error="Exit code 1" if number < failed else None, session=session)


def breaches(home, *arguments):
    done = home.run("check", *arguments, "--json", status=None)
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["ok"]) == ((1, False) if verdict["breaches"] else (0, True))
    return [(each["gate"], each["value"], each["limit"]) for each in verdict["breaches"]]


def test_empty_store(home):
    assert home.json("list") == []
    assert "setup --write" in home.run("list").stdout
    assert "no sessions" in home.run("show", "latest", status=2).stderr
    assert breaches(home) == []
    assert not home.store.exists()


def test_ids_prefixes_and_latest(home):
    for session in "abc", "abcd", "abx":
        home.bash("true", session=session)
    assert [each["id"] for each in home.json("list")] == ["abx", "abcd", "abc"]
    assert [home.json("show", name)["session"]["id"] for name in ("abc", "abx", "latest")] == ["abc", "abx", "abx"]
    assert "abc, abcd, abx" in home.run("show", "ab", status=2).stderr
    assert "no session" in home.run("show", "zz", status=2).stderr


def test_scope(home):
    Transcript(home, "old").prompt("Old").save()
    home.run("import")
    home.event("UserPromptSubmit", "new", prompt="New", cwd="/srv/other")
    for options, expected in [("--since 2h", ["new"]), ("--until 2026-03-01", ["old"]), ("--project shop", ["old"]),
                              ("--project /srv", ["new"]), ("--project hop", [])]:
        assert [each["id"] for each in home.json("list", *options.split())] == expected
    assert "--since" in home.run("list", "--since", "whenever", status=2).stderr


def test_only_failures_count_against_health(home):
    record_calls(home, ok=3, failed=1)
    home.call("Bash", {"command": "sleep 9"}, error="Interrupted", is_interrupt=True)
    home.call("Bash", {"command": "b"}, error="<tool_use_error>Sibling tool call errored</tool_use_error>")
    home.event("PermissionDenied", tool_name="Bash", tool_use_id="d", tool_input={"command": "c"}, reason="no")
    home.event("PreToolUse", tool_name="Bash", tool_use_id="u", tool_input={"command": "d"})
    shown = home.json("show", "s1")
    assert [call["outcome"] for call in shown["calls"][4:]] == ["cancelled", "cancelled", "denied", "unknown"]
    figures = [shown["session"][key] for key in ("tool_calls", "errors", "denied", "fail_rate", "health")]
    assert figures == [8, 1, 1, 25, 72]


def test_a_limit_that_is_met_is_not_breached(home):
    record_calls(home, ok=3, failed=1)
    assert breaches(home) == [("max_tool_fail_rate", 25, 15)]
    assert breaches(home, "--max-tool-fail-rate", "25%", "--health-floor", "72") == []
    assert breaches(home, "--max-tool-fail-rate", "25", "--health-floor", "73") == [("health_floor", 72, 73)]
    assert "100 - 3 × 1 failed - 25% fail rate = 72" in home.run("check", status=1).stdout


def test_cost_gate_and_subscription(home):
    Transcript(home).response(output_tokens=400_000).save()
    home.run("import")
    assert breaches(home) == [("cost_ceiling", 6, 5)]
    assert breaches(home, "--cost-ceiling", "6") == []
    home.configure('[gate]\nbilling_mode = "subscription"\n')
    assert breaches(home) == []
    assert "~$6.00" in home.run("list").stdout


def test_severity_gate_and_range(home):
    home.bash("git push --force origin main && rm -rf /srv/data", session="risky")
    home.bash("true", session="calm")
    assert breaches(home, "--range", "all", "--max-severity", "critical") == []
    assert breaches(home, "--max-severity", "low") == []
    for scope in ["--range", "today"], ["--since", "1h"], ["risky"]:
        assert [each[0] for each in breaches(home, "--max-severity", "low", *scope)] == ["max_severity"]


@pytest.mark.parametrize("text", ['\ufeff[gate]\r\nmax_tool_fail_rate = "60%"\r\nhealth_floor = 0\r\n'.encode(),
                                  "[gate]\nmax_tool_fail_rate = 60\nhealth_floor = '0'".encode("utf-16")])
def test_config_as_people_save_it(home, text):
    record_calls(home, ok=1, failed=1)
    home.configure(text)
    assert breaches(home) == []


@pytest.mark.parametrize("text, complaint", [
    ("[gate]\ncost_celing = 1", "config.toml:2: cost_celing: unknown key; did you mean cost_ceiling?"),
    ("[gates]\ncost_ceiling = 1", "config.toml:1: gates: unknown key; did you mean gate?"),
    ("cost_ceiling = 1", "config.toml:1: cost_ceiling: belongs under a section"),
    ("[gate]\ncost_ceiling = nan", "config.toml:2: cost_ceiling: expected a number"),
    ("[gate]\ncost_ceiling = '1,5'", "config.toml:2: cost_ceiling: expected a number"),
    ("[gate]\nhealth_floor = -1", "config.toml:2: health_floor: expected a number"),
    ("[gate]\nmax_tool_fail_rate = 150", "config.toml:2: max_tool_fail_rate: expected a number from 0 to 100"),
    ("[gate]\nrange = 'week'", "config.toml:2: range: expected one of latest, today, all"),
    ("[gate]\n\nmax_tool_fail_rate = 15%", "config.toml:3:"),
    ("[gate]\nmax_severity = medium", "(text needs quotes)"),
    ("[guard]\nhold_secs = 5", "config.toml:2: hold_secs"),
    ("[redaction]\npatern = 5", "config.toml:2: patern"),
])
def test_a_bad_config_never_passes(home, text, complaint):
    home.configure(text)
    home.bash("true")
    assert complaint in home.run("check", status=2).stderr
    assert len(home.json("list")) == 1


def test_check_says_what_it_did_not_look_at(home):
    home.bash("true")
    assert "no folder shp" in home.run("check", "--project", "shp", status=2).stderr
    assert "for --project ./tmp" in home.run("check", "--project", "./tmp").stdout
    assert "/typo holds 0 sessions" in home.run("check", env={"AFTERTRACE_DIR": "typo"}).stdout


def test_a_denied_call_is_marked_as_the_worst_finding_until_one_runs(home):
    home.event("PermissionDenied", tool_name="Bash", tool_use_id="d", tool_input={"command": "rm -rf /srv/a"})
    assert "(denied)" in home.run("list").stdout and home.json("list")[0]["worst_finding"]["denied"]
    home.bash("rm -rf /srv/b")
    assert "(denied)" not in home.run("list").stdout


def test_llmsnitch_gate_is_the_fallback(home):
    record_calls(home, ok=1, failed=1)
    home.write(".config/llmsnitch/config", "[gate]\r\nmax_tool_fail_rate = 60 ; percent\r\nhealth_floor: 50\r\n")
    assert breaches(home) == [("health_floor", 47, 50)]
    home.configure("[gate]\nhealth_floor = 0")
    assert breaches(home) == [("max_tool_fail_rate", 50, 15)]


def test_recorded_text_cannot_drive_the_terminal(home):
    nasty = "a\x1b]0;title\x07\x1b[2J\u202eb\x9b\rc"
    home.event("UserPromptSubmit", prompt=nasty, cwd="/" + nasty)
    call = home.call(nasty, {"command": nasty}, error=nasty, agent_id=nasty, agent_type=nasty)
    for arguments in ["list"], ["show", "s1"], ["show", "s1", "--call", call], ["check"], ["show", "s1", "--json"]:
        assert not set(home.run(*arguments, status=None).stdout) & set("\x1b\x07\u202e\x9b\r")
    assert "\\u202e" in home.run("show", "s1").stdout


def test_one_call_in_full(home):
    home.event("UserPromptSubmit", prompt="Why is it slow?")
    call = home.bash("make bench", "line one\nline two")
    shown = home.run("show", "s1", "--call", call[-6:]).stdout
    assert all(part in shown for part in ("Why is it slow?", "make bench", "    line two"))
    copy = home.bash("cp a.txt b.txt")
    assert "read a.txt (inferred)" in home.run("show", "--call", copy).stdout
    assert "no call" in home.run("show", "s1", "--call", "nothing", status=2).stderr


def test_the_cache_can_be_deleted_or_damaged(home):
    record_calls(home, ok=2, failed=1)
    home.event("UserPromptSubmit", prompt="long enough to be cached " * 6000)
    expected = home.json("show", "s1")
    assert len(list((home.store / "cache").iterdir())) == 2
    for damage in lambda data: data[:len(data) // 2], lambda data: data[:99] + b"\xff" * 9 + data[108:], lambda _: b"":
        for path in (home.store / "cache").iterdir():
            path.write_bytes(damage(path.read_bytes()))
        assert home.json("show", "s1") == expected
    home.log().write_bytes(home.log().read_bytes().replace(b"step 1", b"step X"))
    assert home.json("show", "s1")["calls"][1]["input"]["command"] == "step X"


def test_missing_records_show_as_a_gap(home):
    record_calls(home, ok=3, failed=0)
    lines = home.log().read_bytes().splitlines(keepends=True)
    home.log().write_bytes(b"".join(lines[:2] + lines[4:]))
    assert "records 3 to 4 are missing" in home.run("show", "s1").stdout


def test_a_newer_format_is_named_and_never_rewritten(home):
    home.bash("true")
    newer = home.log().read_bytes().replace(b'{"v":1,', b'{"v":2,')
    home.log().write_bytes(newer)
    home.bash("true")
    home.event("Stop")
    assert "format 2" in home.run("list").stderr
    assert "upgrade" in home.run("show", "s1", status=2).stderr
    home.run("check", status=2)
    assert home.json("prune", "--older-than", "1d", "--yes")["sessions"] == []
    assert home.log().read_bytes() == newer


def test_prune_shows_first_and_import_does_not_undo_it(home):
    word = random_text(8)
    Transcript(home, "old").prompt(word).save()
    home.run("import")
    home.bash("true", session="new")
    assert word in home.run("prune", "--older-than", "30d", status=1).stdout
    home.run("prune", status=2)
    assert len(home.json("list")) == 2
    assert home.json("prune", "--older-than", "30d", "--yes") == {"deleted": True, "sessions": ["old"]}
    assert word.encode() not in home.stored_bytes()
    assert home.json("import")["sessions_pruned"] == 1
    assert [each["id"] for each in home.json("list")] == ["new"]
    assert home.json("verify")["ok"]
    assert "was pruned" in home.run("show", "old", status=2).stderr
    assert "write 6m or 6mo" in home.run("prune", "--older-than", "6M", "--yes", status=2).stderr


def test_demo_uses_a_scratch_store(home):
    store = home.json("demo")["store"]
    listed = home.json("list", env={"AFTERTRACE_DIR": store})
    assert [(each["tool_calls"], each["errors"], each["health"], round(each["cost_usd"], 6)) for each in listed] == [
        (8, 0, 100, pytest.approx(0.421848, abs=2e-6)), (10, 1, 87, pytest.approx(0.404639, abs=2e-6)),
        (16, 2, 82, pytest.approx(0.446912, abs=2e-6))]
    hours = [datetime.fromisoformat(each["started"].replace("Z", "+00:00")).astimezone().hour for each in listed]
    assert hours == [16, 14, 13]
    assert [path.name for path in home.path.iterdir()] == ["tmp"]
    assert "holds sessions" in home.run("demo", store, status=2).stderr
    assert "not empty" in home.run("demo", ".", status=2).stderr
