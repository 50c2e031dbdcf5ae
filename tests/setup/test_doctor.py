import json
import os
import shutil
import subprocess

import pytest

from harness import AFTERTRACE, CURRENT_VERSION, github_token, has_namespaces, random_text, require

USER, PROJECT, LOCAL = ".claude/settings.json", "shop/.claude/settings.json", "shop/.claude/settings.local.json"
HARDENED = {
    "sandbox": {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False},
    "permissions": {"deny": ["Read(~/.aftertrace/**)", "Edit(~/.aftertrace/**)"], "allow": ["Bash(npm test:*)"]},
}


@pytest.fixture
def home(home):
    """An installation with which nothing is wrong."""
    home.env["PATH"] = str(home.path / "bin")
    for program in "claude", "bwrap", "socat":
        home.write(f"bin/{program}", f"#!/bin/sh\necho {CURRENT_VERSION}\n").chmod(0o755)
    home.write(USER, json.dumps(HARDENED))
    home.project.mkdir()
    home.run("setup", "--write", "--guard")
    return home


def edit(home, file, change):
    settings = json.loads((home.path / file).read_text())
    change(settings)
    home.write(file, json.dumps(settings))


def problems(home, *arguments):
    done = home.run("doctor", "--json", *arguments, status=None, cwd=home.project)
    found = [each for each in json.loads(done.stdout) if each["status"] != "ok"]
    assert done.returncode == any(each["status"] == "fail" for each in found)
    assert all(each["fix"] for each in found)
    return [each for each in found if each["id"] != "store-space"]


def only(home, check, *arguments):
    found = [each for each in problems(home, *arguments) if each["id"] == check]
    assert len(found) == 1, found
    return found[0]


def test_a_sound_installation_has_no_findings(home):
    home.bash("true")
    home.event("Stop")
    assert problems(home) == []
    assert "0 failures" in home.run("doctor", "--project", home.project).stdout


def nested(key, value):
    first, _, rest = key.partition(".")
    return {first: nested(rest, value) if rest else value}


@pytest.mark.parametrize("key, value, check, status", [
    ("sandbox.enabled", False, "sandbox-enabled", "warn"),
    ("sandbox.filesystem.disabled", True, "sandbox-enabled", "warn"),
    ("sandbox.failIfUnavailable", False, "sandbox-required", "warn"),
    ("sandbox.network.httpProxyPort", 8080, "sandbox-proxy", "warn"),
    ("sandbox.network.socksProxyPort", 1080, "sandbox-proxy", "warn"),
    ("sandbox.excludedCommands", ["docker"], "sandbox-excluded", "warn"),
    ("sandbox.filesystem.denyRead", ["~/.ssh"], "sandbox-deny-read", "warn"),
    ("sandbox.filesystem.deny", [{"path": ["~/.ssh"]}, {"path": "/x", "access": "write"}], "sandbox-deny-read", "warn"),
    ("permissions.defaultMode", "bypassPermissions", "permission-mode", "warn"),
    *[("permissions.allow", [rule, "Read(./src/**)", "Bash(python3 -m pytest:*)", "Bash(node)"], "allow-rules", "warn")
      for rule in ("Bash", "Bash(*)", "Bash(python3:*)", "Bash(/bin/sh -c *)", "Read(//**)", "Edit(~/**)", "WebFetch")],
    ("disableAllHooks", True, "hooks-enabled", "fail"),
    ("hooks.Nonsense", [], "hook-events", "warn"),
    ("env.AFTERTRACE_DIR", "/tmp/elsewhere", "hook-environment", "warn"),
    ("cleanupPeriodDays", 1, "transcript-retention", "warn"),
    ("cleanupPeriodDays", 9999, "transcript-retention", "warn"),
    ("sandbox.enabled", "yes", "settings-files", "fail"),
    ("enabledPlugins", {"aftertrace@aftertrace": True}, "hook-program", "fail"),
])
def test_names_the_file_and_key(home, key, value, check, status):
    path = home.write(PROJECT, json.dumps(nested(key, value)))
    finding = only(home, check)
    assert finding["status"] == status
    assert str(path) in finding["message"] and key in finding["message"]


def test_says_when_it_leaves_a_fetched_policy_out(home):
    path = home.write(".claude/remote-settings.json", json.dumps(HARDENED))
    assert only(home, "settings-files")["file"] == str(path)


def test_a_project_cannot_reopen_the_escape_hatch_on_current_versions(home):
    home.write(PROJECT, json.dumps(nested("sandbox.allowUnsandboxedCommands", True)))
    assert problems(home) == []
    edit(home, USER, lambda settings: settings["sandbox"].pop("allowUnsandboxedCommands"))
    assert only(home, "sandbox-escape")["file"] == str(home.path / PROJECT)


@pytest.mark.parametrize("path, rule, covered", [
    ("~/.ssh", "Read(~/.ssh/**)", True), ("~/.ssh/id", "Read(~/.ssh)", True), ("~/.ssh/", "Read", True),
    ("/srv/keys/**", "Read(//srv/keys/**)", True), ("./conf/.env", "Read(.env)", True), (".env", "Read(.env*)", True),
    ("secrets", "Read(/secrets/**)", True), ("/srv/keys", "Read(/srv/keys/**)", False),
    ("~/.ssh", "Read(~/.ssh/id_*)", False), ("~/.ssh", "Edit(~/.ssh/**)", False), ("~/.sshd", "Read(~/.ssh)", False)])
def test_deny_read_needs_a_rule_that_covers_it(home, path, rule, covered):
    settings = {**nested("sandbox.filesystem.denyRead", [path]), "permissions": {"deny": [rule]}}
    home.write(LOCAL, json.dumps(settings))
    found = problems(home)
    assert [each["id"] for each in found] == ([] if covered else ["sandbox-deny-read"])
    settings["permissions"]["deny"] += [each["fix"].split('"')[1] for each in found]
    home.write(LOCAL, json.dumps(settings))
    assert problems(home) == []


@pytest.mark.parametrize("program, package", [("bwrap", "bubblewrap"), ("socat", "socat")])
def test_a_sandbox_that_cannot_start(home, program, package):
    (home.path / "bin" / program).unlink()
    assert package in only(home, "sandbox-programs")["fix"]


def test_missing_and_moved_hooks(home):
    edit(home, USER, lambda settings: settings["hooks"].pop("PostToolUseFailure"))
    assert "PostToolUseFailure" in only(home, "hooks-installed")["message"]
    home.write(USER, (home.path / USER).read_text().replace(str(AFTERTRACE), "/gone/aftertrace"))
    assert "/gone/aftertrace" in only(home, "hook-program")["message"]
    home.run("setup", "--write")
    assert problems(home) == []
    home.run("setup", "--remove")
    assert only(home, "hooks-installed")["status"] == "fail"


def test_a_downgrade_voids_the_whole_file(home):
    found = problems(home, "--claude-version", "2.1.100")
    assert ("hook-events", "fail", "hooks.PostToolBatch") in [(it["id"], it["status"], it["key"]) for it in found]
    assert "sandbox-enabled" in [it["id"] for it in found]


def test_a_hold_that_outlasts_the_timeout(home):
    home.configure("[guard]\nhold_seconds = 400\n")
    finding = only(home, "guard")
    assert finding["status"] == "fail" and "hold_seconds" in finding["message"]
    home.run("setup", "--write")
    assert problems(home) == []


def test_store_modes_and_reach(home):
    home.bash("true")
    home.log().chmod(0o644)
    assert str(home.log()) in only(home, "store-modes")["message"]
    edit(home, USER, lambda settings: settings["permissions"]["deny"].pop(0))
    assert '"Read(~/.aftertrace/**)"' in only(home, "store-reach")["fix"]
    assert "signing.key" in only(home, "signing-key")["message"]


def test_missed_sessions_and_unpriced_models(home):
    message = {"id": "m1", "role": "assistant", "model": "brand-new-1", "content": [], "usage": {"output_tokens": 9}}
    line = {"type": "assistant", "sessionId": "s9", "uuid": "u1", "timestamp": "2020-01-01T00:00:00Z",
            "message": message}
    transcript = home.write(".claude/projects/shop/s9.jsonl", json.dumps(line) + "\n")
    assert str(transcript) in only(home, "live-capture")["message"]
    os.utime(transcript, (0, 0))
    assert [each["id"] for each in problems(home)] == ["transcript-retention"]
    home.run("import")
    assert [(each["id"], each["key"]) for each in problems(home)] == [("unpriced-models", "brand-new-1")]


def test_sessions_from_before_the_hooks_stop_being_missed(home):
    transcript = home.write(".claude/projects/shop/s9.jsonl", "{}\n")
    os.utime(transcript, (transcript.stat().st_mtime - 3600,) * 2)
    assert only(home, "live-capture")["file"] == str(home.path / USER)
    home.bash("true")
    assert "live-capture" not in [each["id"] for each in problems(home)]


def test_a_flood_of_findings_is_cut_short_for_people_only(home):
    for number in range(40):
        home.write(f"shop/{number}.env", f"TOKEN={github_token()}")
    text = home.run("doctor", cwd=home.project).stdout
    assert text.count("holds what looks like") == 25 and "and 15 more" in text
    assert len(problems(home)) == 40


def test_a_misspelt_config_file(home):
    home.configure("", "config.tml")
    assert only(home, "config")["fix"] == "Rename it to config.toml"


@pytest.mark.parametrize("name, content, cause", [
    ("config.toml", "[gaet]\ncost_ceiling = 1\n", "gate"), ("config.toml", "[gate]\nrange = 'soon'\n", "range"),
    ("config.toml", "[guard]\nhold_seconds = 'long'\n", "hold_seconds"), ("config.toml", "[gate\n", ":1"),
    ("config.toml", "[redaction]\nnonsense = 1\n", "nonsense"),
    ("prices.toml", "[nonsense]\n", "nonsense"), ("rules.toml", "[nonsense]\n", "nonsense")])
def test_our_own_files(home, name, content, cause):
    path = home.configure(content, name)
    finding = only(home, "config")
    assert finding["status"] == "fail" and str(path) in finding["message"] and cause in finding["message"]


def test_tokens_by_file_and_line_never_by_value(home):
    tokens = [github_token() for _ in range(4)]
    fence = "-----{} PRIVATE KEY-----".format
    key = "\n".join([fence("BEGIN"), *(random_text(64) for _ in range(3)), fence("END")])
    home.write("shop/.gitignore", ".env\n")
    home.write("shop/.env", f"A=1\r\nGH={tokens[0]}\r\n")
    home.write("shop/deep/notes.txt", f"[REDACTED:x:y]\n{key}\n\nuse {tokens[1]}\n" + "words\n" * 200_000 + tokens[0])
    home.write("shop/.git/config", f"[remote]\nurl = https://me:{tokens[2]}@example.com/r\n")
    home.write("shop/clean.py", "print('hello')\n")
    home.write(LOCAL, json.dumps({"sandbox": {"excludedCommands": [f"login {tokens[2]}"]}}))
    (home.project / "link").symlink_to(home.write("outside", tokens[3]))
    os.mkfifo(home.project / "pipe")

    spots = {(os.path.relpath(each["file"], home.project), each["line"]) for each in problems(home) if each["line"]}
    assert spots == {(".env", 2), ("deep/notes.txt", 3), ("deep/notes.txt", 8), ("deep/notes.txt", 200_009),
                     (".git/config", 2), (".claude/settings.local.json", 1)}
    for form in [], ["--json"], ["--show-settings"]:
        said = home.run("doctor", *form, cwd=home.project).stdout
        assert not any(token[4:] in said for token in tokens)


def problems_with_mounts(home, *mounts):
    require(has_namespaces(), "bubblewrap with user namespaces")
    done = subprocess.run([shutil.which("bwrap"), "--dev-bind", "/", "/", *mounts, AFTERTRACE, "doctor", "--json"],
                          env=home.env, cwd=home.project, capture_output=True, text=True)
    return {each["id"]: each for each in json.loads(done.stdout) if each["status"] != "ok"}


@pytest.mark.parametrize("megabytes, status", [(10, "fail"), (100, "warn")])
def test_little_free_space(home, megabytes, status):
    home.store.mkdir(exist_ok=True)
    found = problems_with_mounts(home, "--size", str(megabytes * 1_000_000), "--tmpfs", home.store)
    assert found["store-space"]["status"] == status


@pytest.mark.parametrize("key", ["allowManagedHooksOnly", "disableAllHooks"])
def test_managed_settings_that_shut_our_hooks_out(home, key):
    managed = home.write("managed-settings.json", json.dumps({key: True}))
    found = problems_with_mounts(home, "--tmpfs", "/etc", "--ro-bind", managed, f"/etc/claude-code/{managed.name}")
    assert (found["hooks-enabled"]["key"], found["hooks-enabled"]["status"]) == (key, "fail")


def test_a_signer_that_does_not_answer(home):
    home.configure(f'[signer]\nsocket = "{home.path}/absent"\nuid = 61003\npublic_key = "{"ab" * 32}"\n')
    assert any("does not lead to the signer" in each["message"] for each in problems(home))
