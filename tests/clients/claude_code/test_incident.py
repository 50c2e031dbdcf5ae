"""The incident questions, asked about runs of the real Claude Code."""

import pytest
from harness import CURRENT_VERSION, OLDER_VERSIONS, SETUP, Home


@pytest.fixture(scope="module", params=["hooks", CURRENT_VERSION, OLDER_VERSIONS[-1]])
def afternoon(request, tmp_path_factory):
    """Recorded live, or imported afterwards from that version's transcripts."""
    if request.param == "hooks":
        return request.getfixturevalue("bad_afternoon")
    home = Home(tmp_path_factory.mktemp("imported"))
    home.truth = home.rig("bad_afternoon", before="true", version=request.param)
    home.ids = [result["session_id"] for result in home.truth["results"]]
    home.run("import")
    return home


def test_which_session_touched_the_config(afternoon):
    touches = afternoon.json("file", "config/production.yml")
    assert [(touch["session"], touch["action"]) for touch in touches] == [
        (afternoon.ids[0], "read"), (afternoon.ids[2], "modified")]
    assert "+    return sum(i.price * i.count for i in items)" in afternoon.run("file", "cart.py").stdout
    assert [touch["action"] for touch in afternoon.json("file", "backups/monday.sql")] == ["deleted"]
    # A look knows which files the folder held; the command's text does not.
    was_watched = touches[1]["evidence"] == "observed"
    assert len(afternoon.json("file", "backups/anything.sql")) == (0 if was_watched else 1)


def test_which_key_was_used(afternoon):
    [used] = [secret for secret in afternoon.json("secrets") if secret["used"]]
    seen, sent = used["sightings"]
    assert (seen["role"], seen["files"]) == ("seen", [f"{afternoon.project}/scripts/domains.env"])
    assert (sent["role"], sent["hosts"]) == ("used", ["127.0.0.1"]) and "-X DELETE" in sent["summary"]
    [transcript] = used["transcripts"]
    with open(transcript) as lines:
        assert afternoon.truth["secrets"]["DEPLOY_TOKEN"] in lines.read()


def test_what_was_dangerous_and_where_it_was_seen(afternoon):
    assert afternoon.json("risks")[0]["session"] == afternoon.ids[2]
    [hit] = afternoon.json("search", "cannot reach its database")
    assert (hit["session"], hit["tool"], hit["in"]) == (afternoon.ids[1], "mcp__tickets__lookup", "output")


def test_what_the_subagent_did(bad_afternoon):
    assert {hit["tool"] for hit in bad_afternoon.json("search", "--agent", "sub")} == {"Read", "Bash"}


def test_a_report_holds_no_secret(afternoon):
    for form in ("md", "json"):
        report = afternoon.run("export", afternoon.ids[2], "--format", form).stdout
        assert "-X DELETE" in report and not any(secret in report for secret in afternoon.truth["secrets"].values())


def test_a_fork_does_not_repeat_its_parent(home):
    results = home.rig("long_life", before="true")["results"]
    home.run("import")
    assert [hit["session"] for hit in home.json("search", "seq 1 200000")] == [results[0]["session_id"]]
    assert [touch["session"] for touch in home.json("file", "café menu.md")] == [results[0]["session_id"]]


def test_claude_code_s_own_diff_of_a_shell_edit(home):
    scenario = {"files": {"a.txt": "old\n", "edit.sh": "echo new > a.txt\n"},
                "sessions": [{"prompt": "Edit", "turns": [[{"tool": "Bash", "input": {"command": "sh edit.sh"}}]]}]}
    repository = "git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm start"
    home.configure("[history]\nenabled = false\n")
    home.rig(scenario, before=f"{SETUP} --bash-edit-diff && {repository}")
    [touch] = home.json("file", "a.txt")
    assert (touch["action"], touch["evidence"]) == ("modified", "reported")
    assert touch["diff"].endswith("-old\n+new")


def test_a_secret_in_an_inherited_prompt_is_seen_once_but_held_twice(home):
    step = [[{"tool": "Bash", "input": {"command": "true"}}]]
    home.rig({"files": {"a": ""}, "sessions": [
        {"prompt": "Use <<GITHUB_TOKEN>>", "turns": step},
        {"prompt": "Again", "turns": step, "resume": 0, "args": ["--fork-session"]}]}, before="true")
    home.run("import")
    [secret] = home.json("secrets")
    assert [(step["call"], step["role"]) for step in secret["sightings"]] == [(None, "seen")]
    assert len(secret["transcripts"]) == 2
