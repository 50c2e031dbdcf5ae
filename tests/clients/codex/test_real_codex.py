"""The real Codex CLI, read from its hooks, from an import, and from both."""

from real_clients import WAYS, AfternoonOfAnyClient, LiveUseOfAnyClient, read_three_ways, run_rig

afternoon = read_three_ways("codex", "codex_afternoon")
long_life = read_three_ways("codex", "codex_long_life")


class TestAfternoon(AfternoonOfAnyClient):
    client = "codex"

    def test_refusals_are_denied_though_one_has_no_item(self, afternoon):
        assert [afternoon.counts(index) for index in range(3)] == [(6, 2, 0), (8, 2, 1), (5, 0, 1)]
        assert afternoon.ending(1, "notes.txt") == afternoon.ending(2, "rm -rf") == ("denied", False)

    def test_every_call_is_live(self, afternoon):
        live = [afternoon.summary(index)["live_calls"] for index in range(3)]
        assert live == ([0, 0, 0] if afternoon.way == "import" else [6, 8, 5])


def test_patches_and_commands_that_no_hook_finishes(long_life):
    assert long_life.counts(0) == (7, 2, 0)
    assert long_life.ending(0, "outside.txt") == long_life.ending(0, "exit 3") == ("failed", True)
    assert "late" in long_life.call(0, "exit 3")["output"]
    assert long_life.touches("notes/to do.txt") == long_life.touches("notes/by_shell.txt") == [(0, "created", "done")]
    assert long_life.touches("notes/old.txt") == [(0, "deleted", "done")]
    (move,) = [place for place in long_life.home.json("files", long_life.ids[0]) if place["action"] == "renamed"]
    assert move["renamed_to"] == str(long_life.home.project / "docs/b.txt")


def test_resume_compaction_and_fork_count_each_token_once(long_life):
    assert (long_life.prompts(0), long_life.prompts(2)) == (["Tidy the notes", "Carry on"], ["Try another way"])
    assert (long_life.summary(2)["forked_from"], long_life.counts(2)) == (long_life.ids[0], (1, 0, 0))
    assert (long_life.marks(0)["compaction"], long_life.summary(0)["cost_complete"]) == (1, True)
    for index in (0, 2):
        long_life.assert_cost(index, long_life.served(index))


def test_todos_and_questions_are_one_call_each_however_they_are_read(home):
    steps = [{"tool": "update_plan", "input": {"plan": [{"step": "Edit", "status": "in_progress"}]}},
             {"tool": "request_user_input_async", "input": {"questions": [{"title": "Which format?"}]}}]
    session = {"prompt": "Go", "args": ["-c", "tools.update_plan.enabled=true"], "turns": [[step] for step in steps]}
    live = run_rig(home, "codex", {"sessions": [session]})
    for run in map(live.read_by, WAYS):
        text = run.home.run("show").stdout
        assert (run.counts(0), text.count("0 of 1 done: Edit"), text.count(": Which format?")) == ((2, 0, 0), 1, 1)


class TestLiveUse(LiveUseOfAnyClient):
    client = "codex"
    hooks_file = ".codex/hooks.json"
    older = ("0.140.0", "gpt-5.5", (6, 2, 0))

    def session(self, prompt, steps, **more):
        arguments = ["--dangerously-bypass-approvals-and-sandbox"]
        return {"prompt": prompt, "args": arguments, "turns": [[step] for step in steps], **more}

    def command(self, text):
        return {"tool": "exec_command", "input": {"cmd": text}}

    def write(self, path):
        return {"tool": "apply_patch", "input": f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"}
