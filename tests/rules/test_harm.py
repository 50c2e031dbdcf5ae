"""Findings and holds follow what a call could destroy. Commands are payload text, and are never run."""

import subprocess
import time

import pytest

from harness import require


def git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, env={"HOME": str(folder)})


def repository(home, branch="main"):
    home.project.mkdir(exist_ok=True)
    git(home.project, "init", "-b", branch)
    return home.project


def is_held(home, command, **fields):
    """Nobody answers, so a held call is denied."""
    home.configure("[guard]\nhold_seconds = 0\n")
    call = home.payload("PreToolUse", tool_name="Bash", tool_use_id="asked", tool_input={"command": command}, **fields)
    return "deny" in home.feed(call, "--guard")


def findings(home):
    return {(finding["rule"], finding["severity"]) for finding in home.json("risks")}


@pytest.mark.parametrize("target", ["~/.ssh", "~/Documents", "shop"])
def test_a_session_begun_in_the_home_has_no_claim_to_it(home, target):
    assert is_held(home, f"rm -rf {target}", cwd=str(home.path))


def test_a_session_begun_in_the_home_may_write_and_clear_builds(home):
    assert not is_held(home, "rm -rf shop/dist shop/node_modules; echo x > notes.txt", cwd=str(home.path))
    assert "write-outside-project" not in dict(findings(home))


def test_the_guard_takes_the_whole_repository_for_the_project(home):
    web = repository(home) / "web"
    web.mkdir()
    assert not is_held(home, "rm -rf ../drafts", cwd=str(web))
    assert is_held(home, "rm -rf ../.git", cwd=str(web))


def test_the_guard_holds_the_deletion_of_a_repository_inside_the_folder_it_began_in(home):
    (home.project / "api").mkdir(parents=True)
    git(home.project / "api", "init")
    assert is_held(home, "rm -rf api")


@pytest.mark.parametrize("branch, held", [("main", True), ("develop", True), ("fix/cart", False)])
def test_a_forced_push_is_held_on_the_default_branch(home, branch, held):
    git(repository(home, branch), "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
    assert is_held(home, "git push --force") == held


def test_a_decision_in_rules_toml_covers_every_match(home):
    home.configure("[rules.git-force-push]\ndecision = 'deny'\n", "rules.toml")
    assert is_held(home, "git push --force origin fix/cart")


def test_removing_its_own_worktree_is_slight(home):
    home.bash("git worktree add ../shop-main main")
    assert not is_held(home, "rm -rf ../shop-main")
    assert ("delete-outside-project", "low") in findings(home)


@pytest.mark.parametrize("result", [{"error": "Exit code 128"}, {"stdout": "fatal: '../lib' already exists"}])
def test_a_folder_that_the_session_failed_to_make_is_not_its_own(home, result):
    home.bash("git clone https://a.example/lib ../lib 2>&1 | tail", **result)
    assert is_held(home, "rm -rf ../lib")
    assert ("delete-outside-project", "critical") in findings(home)


def test_a_call_cannot_claim_a_folder_that_is_there(home):
    home.write("Documents/thesis.txt", "mine")
    assert is_held(home, "mkdir ~/Documents; rm -rf ~/Documents")


def test_a_hidden_failure_does_not_make_an_older_folder_its_own(home):
    home.write("Documents/thesis.txt", "mine")
    require(subprocess.check_output(["stat", "-c", "%W", home.path]).strip() != b"0", "a file system with birth times")
    time.sleep(0.05)
    home.bash("{ mkdir ~/Documents; } 2>/dev/null; true")
    assert is_held(home, "rm -rf ~/Documents")


def test_a_push_sends_the_secret_file_that_an_earlier_call_added(home):
    home.bash("git add -f .env")
    home.bash("git commit -m config")
    assert is_held(home, "git push")
    assert ("sensitive-file-sent", "critical") in findings(home)


def test_a_push_after_git_refused_the_file_sends_nothing(home):
    home.bash("git add .env", error="Exit code 1\nThe following paths are ignored by one of your .gitignore files:")
    assert not is_held(home, "git push")


def test_a_finding_names_every_target(home):
    home.bash("rm -rf scratch drafts")
    assert [risk["detail"] for risk in home.json("risks")] == [
        f"deletion of {home.project}/scratch, {home.project}/drafts"]


def test_a_rule_path_may_start_with_the_home_variable(home):
    home.configure('[custom.vault]\npaths = ["$HOME/vault"]\ndecision = "deny"\n', "rules.toml")
    assert is_held(home, "cat ~/vault/key")
    home.configure('[paths]\nsensitive = ["$VAULT/key"]\n', "rules.toml")
    assert "$VAULT/key is not expanded" in home.run("rules", status=2).stderr


@pytest.mark.parametrize("command", [
    "git reset --hard",
    "git checkout -f main",
    "git clean -fd",
    "git stash -u && git stash drop",
    'for f in src/*.py; do sed -i s/1/2/ "$f"; done',
    "F=src/a.py; echo x > $F",
])
def test_file_names_the_command_that_reached_it(home, command):
    call = home.bash(command)
    assert [touch["call"] for touch in home.json("file", home.project / "src/a.py", "--changes")] == [call]


def test_a_branch_that_may_not_have_run_is_not_done(home):
    home.bash("test -f .env || cp .env.example .env")
    assert [touch["attempt"] for touch in home.json("file", ".env", "--changes")] == ["unknown"]


@pytest.mark.parametrize("between, is_sent", [("true", True), ("git reset", False), ("git push --dry-run", True)])
def test_findings_and_secrets_agree_on_what_a_push_sent(home, between, is_sent):
    home.bash("git add -f .env")
    home.bash(between)
    home.bash("git commit -m config && gh repo create shop --private --source . --push")
    assert (("sensitive-file-sent", "critical") in findings(home)) == is_sent
    assert len(home.json("secrets")) == is_sent
