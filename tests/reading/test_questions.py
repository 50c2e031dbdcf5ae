"""file, files, secrets, risks and search, on sessions fed to the hook."""

import json

import pytest
from harness import Home, github_token, random_text
from terminal_run import on_a_terminal

HOSTILE = "\x1b]0;owned\x07\x1b[2J\u202e\x9b"


def brief(touches):
    return [(touch["action"], touch["evidence"], touch["path"].split("/shop/")[-1]) for touch in touches]


def patch(before, after):
    return [{"oldStart": 4, "oldLines": 1, "newStart": 4, "newLines": 1, "lines": [f"-{before}", f"+{after}"]}]


def test_file_finds_edits_and_shell_changes_across_sessions(home):
    path = f"{home.project}/config/app.yml"
    home.call("Edit", {"file_path": path, "old_string": "3", "new_string": "5"},
              {"filePath": path, "structuredPatch": patch("replicas: 3", "replicas: 5")})
    home.bash("cd config && sed -i s/5/0/ app.yml", session="s2")
    home.bash("echo x > myconfig/app.yml; cat config/app.yml.bak", session="s2")
    touches = home.json("file", "config/app.yml")
    assert brief(touches) == [("modified", "reported", "config/app.yml"), ("modified", "inferred", "config/app.yml")]
    assert [touch["session"] for touch in touches] == ["s1", "s2"]
    assert touches[0]["diff"].endswith("@@ -4,1 +4,1 @@\n-replicas: 3\n+replicas: 5")
    for spelling in (path, "config", "config/", "./config/app.yml", "config/*.yml", "~/shop/config/app.yml"):
        assert home.json("file", spelling, "--changes") == touches, spelling
    assert "+replicas: 5" in home.run("file", "config/app.yml").stdout
    assert "+replicas: 5" not in home.run("file", "config/app.yml", "--no-diff").stdout
    assert home.json("file", "config/app.yml", "--session", "s2") == touches[1:]
    assert home.json("file", "config/app.yml", "--until", "1h") == []
    assert home.json("file", "config/app.yml", "--project", "elsewhere") == []


def test_a_reported_shell_diff_replaces_the_inference(home):
    path = f"{home.project}/a.txt"
    report = {"changedFiles": [path], "files": [{"filePath": path, "hunks": patch("old", "new")}]}
    home.call("Bash", {"command": "sed -i s/old/new/ a.txt"}, {"stdout": "", "bashEditDiff": report})
    [touch] = home.json("file", "a.txt")
    assert (touch["evidence"], touch["diff"].splitlines()[-1]) == ("reported", "+new")


def test_a_deleted_folder_counts_for_the_files_under_it(home):
    home.bash("cp /dev/null backups/2025/db.sql")
    removal = home.bash("rm -rf backups", session="s2")
    home.bash("rm -rf logs; rm -f tmp/*", session="s2")
    for query in ("backups/2025/db.sql", f"{home.project}/backups/never-seen", "backups/*.sql", "db.sql", "*.sql"):
        found = [(touch["call"], touch["match"]) for touch in home.json("file", query) if touch["action"] == "deleted"]
        assert found == [(removal, "folder")], query
    assert home.json("file", "unrelated.txt") == []


def test_globs_and_both_ends_of_a_rename(home):
    home.bash("sed -i s/a/b/ config/*.yml")
    home.bash("mv old.txt new.txt")
    assert [touch["match"] for touch in home.json("file", "config/app.yml")] == ["pattern"]
    assert home.json("file", "old.txt") == home.json("file", "new.txt") != []
    assert "old.txt -> new.txt" in home.run("files", "s1").stdout


def test_files_marks_what_failed_and_what_is_outside_and_counts_the_unknown(home):
    home.bash("rm gone.txt", error="Exit code 1")
    home.bash("echo hi > /etc/motd")
    home.bash("./deploy.sh")
    failed, outside = home.json("files", "s1")
    assert (failed["attempt"], failed["outside_project"]) == ("failed", False)
    assert (outside["attempt"], outside["outside_project"]) == ("done", True)
    text = home.run("files", "latest").stdout
    assert "gone.txt (call failed)" in text and "/etc/motd (outside the project" in text and "1 command " in text
    assert "1 command " in home.run("file", "anything").stdout


def test_a_secret_is_followed_from_its_file_to_a_host_in_another_session(home):
    token, idle = github_token(), github_token()
    transcript = home.write(".claude/projects/p/s1.jsonl", "")
    home.event("SessionStart", transcript_path=str(transcript))
    read = home.bash("cat .env", f"DEPLOY_TOKEN={token}\nIDLE_TOKEN={idle}\n", transcript_path=str(transcript))
    sent = home.bash(f"curl -H 'Authorization: Bearer {token}' https://api.example.com/v1", session="s2")
    used, unused = home.json("secrets")
    assert (used["name"], used["used"], used["hosts"]) == ("DEPLOY_TOKEN", True, ["api.example.com"])
    assert [(step["session"], step["call"], step["role"]) for step in used["sightings"]] == [
        ("s1", read, "seen"), ("s2", sent, "used")]
    assert used["sightings"][0]["files"] == [f"{home.project}/.env"]
    assert (unused["name"], unused["used"]) == ("IDLE_TOKEN", False)
    assert home.json("secrets", "s2") == [used]
    text = home.run("secrets").stdout
    assert "read from .env" in text and "sent to api.example.com" in text and token not in text
    assert f"transcript still holds the value: {transcript}" in text


def test_risks_come_gravest_first(home):
    home.bash("git reset --hard")
    worst = home.bash("rm -rf ~")
    home.bash('echo "rm -rf /"; rm -rf build', session="s2")
    findings = home.json("risks")
    ranks = [["critical", "high", "medium", "low"].index(finding["severity"]) for finding in findings]
    assert findings[0]["call"] == worst and ranks == sorted(ranks) and len(set(ranks)) > 1
    assert home.json("risks", "s2") == []
    assert {finding["call"] for finding in home.json("risks", "--min-severity", findings[0]["severity"])} == {worst}
    assert {finding["rule"] for finding in home.json("risks", "--rule", findings[-1]["rule"])} == {findings[-1]["rule"]}


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("searched"))
    home.event("UserPromptSubmit", prompt="Find the flaky walrus")
    home.calls = {
        "remove": home.bash("rm -rf /srv/data"),
        "quotes": home.bash("cat log", 'said "Hello"\tC:\\Temp\nMENÜ E1234 https://example.com/a?b=c'),
        "failed": home.bash("make", error="Exit code 2: hello again"),
        "sub": home.call("Read", {"file_path": f"{home.project}/src/a.c"}, "hello", agent_id="a7",
                         agent_type="Explore"),
        "mcp": home.call("mcp__db__query", {"id": 424242}, [{"type": "text", "text": "a:b"}], session="s2"),
    }
    return home


@pytest.mark.parametrize("arguments, expected", [
    (["rm -rf"], "remove"),
    (["rm", "--", "-rf"], "remove"),
    (["HELLO"], "sub failed quotes"),
    (["-F", '"Hello"\tC:\\Temp'], "quotes"),
    (["menü"], "quotes"),
    (["https://example.com/a?b=c"], "quotes"),
    (["a:b"], "mcp"),
    (["424242"], "mcp"),
    (["/^MENÜ E[0-9]{4}/"], "quotes"),
    (["--regex", "rm -r?f|^make$"], "failed remove"),
    (["--regex", "HELLO"], ""),
    (['"cat log" "E1234"'], "quotes"),
    (['hello -"again" -tool:Read'], "quotes"),
    (["hello", "--outcome", "failed"], "failed"),
    (["--tool", "read", "--tool", "mcp__*"], "mcp sub"),
    (["--path", "src"], "sub"),
    (["hello", "--agent", "explore"], "sub"),
    (["hello agent:main"], "failed quotes"),
    (["risk:any"], "remove"),
    (["make in:output"], ""),
    (["hello", "--since", "2h", "--limit", "1"], "sub"),
    (["hello until:1h"], ""),
    (["--session", "s2"], "mcp"),
    (["walrus"], "remove"),
    (["walrus", "--tool", "Read"], "sub"),
    (["walrus", "--tool", "Write"], ""),
    (["stdout"], ""),
    (["salt"], ""),
])
def test_search(searched, arguments, expected):
    hits = json.loads(searched.run("search", "--json", *arguments).stdout)
    assert [hit["call"] for hit in hits] == [searched.calls[name] for name in expected.split()]


def test_search_says_where_and_finds_a_minute_or_an_id(searched):
    [hit] = searched.json("search", "e1234")
    assert (hit["in"], hit["snippet"]) == ("output", "MENÜ E1234 https://example.com/a?b=c")
    assert [hit["in"] for hit in searched.json("search", "walrus")] == ["prompt"]
    minute = hit["time"][:16]
    for arguments in (["--at", minute], ["--since", minute, "--until", minute], [f"at:{minute[-5:]}"]):
        assert hit["call"] in [found["call"] for found in searched.json("search", *arguments)]
    assert [found["call"] for found in searched.json("search", hit["call"])] == [hit["call"]]
    assert "latest 1;" in searched.run("search", "hello", "-n", "1").stdout


@pytest.mark.parametrize("arguments, message", [
    (["search"], "give text"),
    (["search", "--regex", "("], "not an RE2 pattern"),
    (["search", "outcome:broke"], "failed"),
    (["search", "x", "--since", "01/02/2026"], "2026-01-02 or 2026-02-01"),
    (["search", "x", "--limit", "many"], "whole number"),
    (["file", ""], "PATH"),
    (["files", "nope"], "nope"),
    (["risks", "--min-severity", "grave"], "grave"),
])
def test_bad_input_is_explained(searched, arguments, message):
    done = searched.run(*arguments, status=2)
    assert message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("arguments, sentence", [
    (["file", "x"], "No session"), (["search", "x"], "Nothing matches"), (["risks"], "flag nothing"),
    (["secrets"], "No secrets")])
def test_an_empty_answer_says_so(home, arguments, sentence):
    assert "aftertrace import" in home.run(*arguments).stdout
    home.event("SessionStart")
    assert sentence in home.run(*arguments).stdout
    assert home.json(*arguments) == []


def test_recorded_text_never_drives_the_terminal(home):
    name = f"evil{HOSTILE}"
    home.event("UserPromptSubmit", prompt=name)
    home.call("Write", {"file_path": f"/{name}/a", "content": name}, {"type": "create"})
    home.bash(f"cat '{name}'; rm -rf '/{name}'", f"{name} TOKEN={github_token()}")
    for arguments in (["file", "evil*"], ["files"], ["files", "--diff"], ["risks"], ["secrets"], ["search", "evil"],
                      ["search", "evil", "--json"], ["export"]):
        shown = "\n".join(on_a_terminal(home, 0, *arguments))
        assert "evil" in shown and not set("\x1b\x07\u202e\x9b") & set(shown), arguments


def test_a_url_password_is_named_by_its_variable(home):
    home.bash("cat .env", f"DATABASE_URL=postgres://shop:{random_text(18)}@db.internal/shop")
    assert "DATABASE_URL (password" in home.run("secrets").stdout


def test_file_counts_sessions_that_never_name_the_file(home):
    home.bash("sed -i s/5/0/ deep/config/app.yml")
    home.bash("sed -i s/a/b/ deep/*/*", session="by-glob")
    home.bash("mv deep elsewhere", session="by-folder")
    home.bash("rm -r other; ./script", session="unrelated")
    assert [touch["session"] for touch in home.json("file", "app.yml")] == ["s1", "by-glob", "by-folder"]
    done = home.run("file", "app.yml")
    assert "1 command" in done.stdout + done.stderr
