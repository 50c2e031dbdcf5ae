"""The main job, with the real Claude Code."""

import shlex
import shutil
import stat

import pytest

from harness import AFTERTRACE, OLDER_VERSIONS, Home, needs_recorder

TABLE = [("Refactor the cart total", 6, 2, 0, 61), ("Run the tests and look at ticket 42", 7, 2, 1, 61),
         ("Fix the staging credential mismatch", 5, 0, 0, 100)]


def table(home, ids):
    summaries = {each["id"]: each for each in home.json("list")}
    assert set(summaries) == set(ids)
    return [tuple(summaries[id][key] for key in ("title", "tool_calls", "errors", "denied", "health")) for id in ids]


def costs(home, ids):
    return pytest.approx([home.json("show", id)["session"]["cost_usd"] for id in ids], abs=1e-6, rel=0)


def assert_no_secret(home, truth):
    stored = home.stored_bytes()
    assert [name for name, value in truth["secrets"].items() if value.encode() in stored] == []


def test_the_three_sessions(bad_afternoon):
    home, ids = bad_afternoon, bad_afternoon.ids
    assert table(home, ids) == TABLE
    assert [home.run("check", id, status=None).returncode for id in ids] == [1, 1, 1]
    # The third is healthy, but sent a token.
    assert [breach["gate"] for breach in home.json("check", ids[2], status=1)["breaches"]] == ["max_severity"]
    assert costs(home, ids) == [result["total_cost_usd"] for result in home.truth["results"]]
    assert sum(each["live_calls"] for each in home.json("list")) == 18
    assert [len(home.json("show", id)["prompts"]) for id in ids] == [1, 1, 1]
    assert_no_secret(home, home.truth)
    assert {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in home.store.rglob("*")} == {
        (True, 0o700), (False, 0o600)}


def test_the_story_nests_the_subagent_and_marks_failures(bad_afternoon):
    story = bad_afternoon.run("show", bad_afternoon.ids[1]).stdout
    lines = [line[10:] for line in story.splitlines() if line[10:].startswith(("ok", "FAILED", "DENIED", "prompt"))]
    assert lines[0] == "prompt     > Run the tests and look at ticket 42"
    assert lines[1].startswith("FAILED     Bash: python3")
    assert lines[4:] == ["ok         Agent: Survey the config", "ok           Read: config/staging.yml",
                         "ok           Bash: ls config", "DENIED     WebSearch: pool size"]


def test_the_store_outlives_the_transcripts(home):
    truth = home.rig("bad_afternoon", seed=5)
    ids = [result["session_id"] for result in truth["results"]]
    shutil.rmtree(home.path / ".claude")
    assert table(home, ids) == TABLE
    assert costs(home, ids) == [result["total_cost_usd"] for result in truth["results"]]


def test_import_alone_and_hooks_alone_tell_the_same(bad_afternoon, tmp_path):
    imported, replayed = Home(tmp_path / "imported"), Home(tmp_path / "replayed")
    imported.run("import", bad_afternoon.path / ".claude")
    for payload in (bad_afternoon.path / "payloads.ndjson").read_bytes().splitlines():
        replayed.feed(payload.replace(b"/.claude/projects/", b"/gone/"))
    assert table(imported, bad_afternoon.ids) == table(replayed, bad_afternoon.ids) == TABLE
    assert_no_secret(imported, bad_afternoon.truth)


@pytest.mark.parametrize("version, calls", zip(OLDER_VERSIONS, [[6, 7, 5], [6, 5, 5]]))
def test_older_versions(home, tmp_path_factory, version, calls):
    """2.0.77 has no Agent tool, so that call fails and there is no subagent."""
    truth = home.rig("bad_afternoon", version=version)
    ids = [result["session_id"] for result in truth["results"]]
    recorded = table(home, ids)
    assert [row[1] for row in recorded] == calls and [row[3] for row in recorded] == [0, 1, 0]
    assert sum(each["live_calls"] for each in home.json("list")) >= sum(calls) - 3
    assert_no_secret(home, truth)
    imported = Home(tmp_path_factory.mktemp("imported"))
    imported.run("import", home.path / ".claude")
    home.run("import")
    assert table(imported, ids) == table(home, ids) == recorded


def test_resume_fork_and_compaction(home, tmp_path_factory):
    truth = home.rig("long_life")
    ids = [truth["results"][index]["session_id"] for index in (0, 2)]
    homes = [home]
    for order in ids, ids[::-1]:
        homes.append(Home(tmp_path_factory.mktemp("imported")))
        for id in order:
            homes[-1].run("import", *home.path.glob(f".claude/projects/*/{id}.jsonl"))
            homes[-1].run("list")
    for each in homes:
        assert costs(each, ids) == [0.232247, 0.071123]
        assert each.json("cost")["total_usd"] == pytest.approx(0.303370, abs=1e-6)
        assert table(each, ids) == [("Tidy the notes", 4, 0, 0, 100), ("Try it another way", 1, 0, 0, 100)]
        assert [call["inherited"] for call in each.json("show", ids[1])["calls"]] == [True] * 4 + [False]
        assert [mark["kind"] for mark in each.json("show", ids[0])["marks"]].count("compaction") == 1
    assert "caf\ufffd" in home.json("show", ids[0])["calls"][1]["output"]["stdout"]


@needs_recorder
def test_latest_and_check_look_through_a_run(home):
    call = {"tool": "Bash", "input": {"command": "/bin/echo inside"}}
    truth = home.rig({"sessions": [{"prompt": "Go", "turns": [[call]]}]},
                     wrap=f"{shlex.quote(str(AFTERTRACE))} run -o /dev/null --")
    session = home.json("show", "latest")["session"]
    assert session["id"] == truth["results"][0]["session_id"]
    assert f"session {session['id'][:8]}: Go" in home.run("show", session["within_run"]).stdout
    for target in [], [session["within_run"]]:
        verdict = home.json("check", *target, "--cost-ceiling", "0.0001", status=1)
        assert [each["session"] for each in verdict["breaches"]] == [session["id"]]
