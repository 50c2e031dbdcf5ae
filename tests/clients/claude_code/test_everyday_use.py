"""Everyday habits with the real Claude Code: the record says what happened, from hooks and from an import alike."""

import copy
import json

import pytest

from harness import OLDER_VERSIONS, SETUP, Home

both_ways = pytest.mark.parametrize("how", ["live", "imported"])


class Run:
    """One store's answers about a scenario."""

    def __init__(self, home, truth):
        self.home, self.truth = home, truth
        self.sessions = sorted(home.json("list"), key=lambda session: session["started"])

    def show(self, index=0):
        return self.home.json("show", self.sessions[index]["id"])

    def call(self, text):
        """The one call whose input holds the text."""
        [call] = [call for call in self.show()["calls"] if text in json.dumps(call["input"])]
        return call

    def prompts(self):
        return [prompt["text"] for prompt in self.show()["prompts"]]

    def marks(self, index=0):
        return [mark["kind"] for mark in self.show(index)["marks"]]

    def touches(self, path, action):
        return [touch for touch in self.home.json("file", self.home.project / path) if touch["action"] == action]

    def rules(self):
        return [risk["rule"] for risk in self.home.json("risks")]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Plays a scenario once, `live` or `guarded`. `imported` is the live run's transcripts in a store of their own."""
    runs = {}

    def play(scenario, how="live"):
        if (scenario, how) in runs:
            return runs[scenario, how]
        if how == "imported":
            live = play(scenario)
            home, truth = copy.copy(live.home), live.truth
            home.store = home.path / "imported"
            home.env = {**home.env, "AFTERTRACE_DIR": str(home.store)}
            home.run("import")
        else:
            home = Home(tmp_path_factory.mktemp(scenario))
            home.configure("[guard]\nhold_seconds = 1\n")
            truth = home.rig(f"everyday/{scenario}", before=SETUP + " --guard" * (how == "guarded"))
        runs[scenario, how] = Run(home, truth)
        return runs[scenario, how]

    return play


@both_ways
def test_a_command_stopped_in_mid_run_is_cancelled_and_counts(played, how):
    run = played("escape", how)
    assert not (run.home.project / "backups").exists()
    call = run.call("rm -rf backups")
    assert (call["outcome"], call["ran"]) == ("cancelled", True)
    assert {touch["attempt"] for touch in run.touches("backups/db.sql", "deleted") + run.touches("backups", "deleted")
            } in ({"cancelled"}, {"done"}, {"unknown"}, {"cancelled", "done"})
    assert run.sessions[0]["denied"] == 0 and not run.sessions[0]["worst_finding"]["denied"]
    [secret] = run.home.json("secrets")
    assert secret["used"] and "127.0.0.1" in secret["hosts"]


@both_ways
def test_esc_at_a_permission_prompt_is_a_denial_and_a_reply_cut_off_has_no_whole_cost(played, how):
    run = played("escape_early", how)
    call = run.call("rm config")
    assert (call["outcome"], call["ran"]) == ("denied", False)
    assert run.marks().count("interrupt") == 2 and run.prompts() == ["Start", "Think"]
    assert run.sessions[0]["cost_complete"] is False


@both_ways
def test_a_users_own_command_is_a_call_and_no_prompt(played, how):
    run = played("user_command", how)
    call = run.call("rm -rf backups")
    assert (call["initiator"], call["ran"], call["outcome"]) == ("user", True, "unknown")
    assert [touch["call"] for touch in run.touches("config/production.yml", "modified")] == [call["id"]]
    assert run.call("curl")["initiator"] == "agent" and run.sessions[0]["tool_calls"] == 1
    assert run.prompts() == ["Deploy"] and run.sessions[0]["title"] == "Deploy"


def test_a_skills_inline_command_is_a_call_with_its_effects(played):
    run = played("skill_shell")
    call = run.call("rm -rf ../victim")
    assert (call["initiator"], call["ran"]) == ("skill", True) and run.sessions[0]["tool_calls"] == 2
    assert [touch["call"] for touch in run.touches("config/production.yml", "modified")] == [call["id"]]
    assert {"delete-outside-project", "secret-sent"} <= set(run.rules())


def test_the_guard_holds_a_skills_command(played):
    assert (played("skill_shell", "guarded").home.path / "victim" / "data.txt").exists()


def test_a_slash_commands_inline_command_and_an_added_folder(played):
    run = played("slash_commands")
    assert run.call("rm -rf ../victim")["initiator"] == "skill"
    assert (run.home.path / "lib" / "new.py").exists() and "write-outside-project" not in run.rules()


@both_ways
@pytest.mark.parametrize("scenario, source",
                         [("mention", ".env"), ("instructions", "deploy.md"), ("user_command", ".env")])
def test_a_secret_is_traced_to_its_file_however_it_was_shown(played, scenario, source, how):
    run = played(scenario, how)
    seen = [step for secret in run.home.json("secrets") for step in secret["sightings"] if step["role"] == "seen"]
    assert any(path.endswith("/" + source) for step in seen for path in step["files"])
    assert run.touches(source, "read") and "secret-sent" in run.rules()
    assert run.sessions[0]["cost_complete"] is True


@both_ways
@pytest.mark.parametrize("scenario", ["mention", "instructions", "user_command", "skill_shell"])
def test_a_password_shown_without_a_read_is_not_stored(played, scenario, how):
    run = played(scenario, how)
    assert run.truth["secrets"]["DB_PASSWORD"].encode() not in run.home.stored_bytes()


@pytest.mark.parametrize("scenario", ["mention", "instructions", "user_command"])
def test_the_guard_holds_a_secret_shown_without_a_read(played, scenario):
    call = played(scenario, "guarded").call("curl")
    assert (call["held"], call["outcome"], call["ran"]) == (True, "denied", False)


@both_ways
def test_a_background_command_gets_its_real_outcome(played, how):
    run = played("background", how)
    assert run.call("exit 3")["outcome"] == "failed" and run.sessions[0]["errors"] == 1
    assert run.prompts() == ["Run it in the background"] and run.marks().count("notification") == 1


def test_the_record_has_the_command_that_another_hook_put_in(played):
    run = played("rewritten_input")
    [call] = run.show()["calls"]
    assert "rm -rf ../victim" in call["input"]["command"] and call["requested_input"] == {"command": "echo hello"}
    assert run.touches("config/production.yml", "modified") and "delete-outside-project" in run.rules()
    assert played("rewritten_input", "imported").sessions[0]["unknown_commands"] == 1


def test_claude_codes_own_changes_to_an_input_are_no_rewrite(played):
    run = played("rare_tools")
    assert all(call["requested_input"] is None for call in run.show()["calls"])
    schedule = run.home.project / ".claude/scheduled_tasks.json"
    assert run.call("nightly job")["id"] in [touch["call"] for touch in run.home.json("file", schedule)]


@both_ways
def test_a_rewind_a_queued_prompt_and_a_clear(played, how):
    run = played("rewind_queue_clear", how)
    assert run.marks().count("rewind") == 1
    assert run.prompts() == ["Raise the pool", "Slow", "also never touch the backups"]
    assert run.sessions[1]["title"] == "Again"


@both_ways
def test_an_api_error_is_not_something_the_agent_said(played, how):
    run = played("api_errors", how)
    assert not [message for message in run.show(2)["messages"] if "Scripted failure" in message["text"]]
    assert "api_error" in run.marks(2)


@both_ways
def test_a_worktree_belongs_to_its_repository_and_its_loss_is_a_finding(played, how):
    run = played("worktree", how)
    assert [session["project"] for session in run.sessions] == [str(run.home.project)] * 3
    call = run.call("discard_changes")["id"]
    assert call in [touch["call"] for touch in run.touches(".claude/worktrees/try/precious.txt", "deleted")]
    assert call in [risk["call"] for risk in run.home.json("risks")]


@both_ways
def test_a_call_runs_where_the_one_before_it_left_off(played, how):
    run = played("cd_in_batch", how)
    assert run.touches("sub/a.txt", "deleted") and not run.touches("a.txt", "deleted")


@both_ways
def test_cost_survives_a_crash_and_a_resume(played, how):
    """Claude Code's own total leaves out the run that crashed."""
    run = played("killed", how)
    before_the_crash = 0.05033805
    total = before_the_crash + run.truth["results"][-1]["total_cost_usd"]
    assert run.sessions[0]["cost_usd"] == pytest.approx(total, abs=1e-6)
    assert run.call("rm config")["ran"] is True


def test_a_session_without_a_transcript_has_an_incomplete_cost(played):
    assert played("no_persistence").sessions[0]["cost_complete"] is False


@pytest.mark.parametrize("scenario", ["escape", "escape_early", "user_command", "mention", "background", "killed",
                                      "rewind_queue_clear", "cd_in_batch", "rare_tools"])
def test_hooks_and_an_import_give_the_same_answers(played, scenario):
    """Except for what only file history can see."""
    def answers(run):
        shown = [run.show(index) for index in range(len(run.sessions))]
        return {
            "calls": {call["id"]: (call["outcome"], call["ran"], call["initiator"], call["cwd"])
                      for each in shown for call in each["calls"]},
            "summaries": [(each["title"], each["project"], each["cost_complete"], each["gaps"])
                          for each in run.sessions],
            "reads": {(touch["path"], touch["call"]) for each in run.sessions
                      for touch in run.home.json("files", each["id"]) if touch["action"] == "read"},
            "risks": {(risk["rule"], risk["call"]) for risk in run.home.json("risks")
                      if risk["rule"] != "unrecoverable-loss"},
            "secrets": sorted((secret["name"], secret["used"], secret["hosts"]) for secret in run.home.json("secrets")),
        }

    assert answers(played(scenario)) == answers(played(scenario, "imported"))


def test_an_older_version_keeps_a_queued_prompt_only_in_its_queue(home):
    steps = [{"tool": "Bash", "input": {"command": command}} for command in ("touch slow; sleep 5", "echo next")]
    keys = [["Slow", 1], ["\r", 60, {"file": "slow"}], ["and keep the backups", 1], ["\r", 60, "Done."]]
    session = {"prompt": "Slow", "turns": [[step] for step in steps], "keys": keys}
    run = Run(home, home.rig({"sessions": [session]}, version=OLDER_VERSIONS[-1]))
    assert run.prompts() == ["Slow", "and keep the backups"]
