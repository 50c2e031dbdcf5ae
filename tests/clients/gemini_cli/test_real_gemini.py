"""The real Gemini CLI, read from its hooks, from an import, and from both."""

from real_clients import AfternoonOfAnyClient, LiveUseOfAnyClient, read_three_ways

afternoon = read_three_ways("gemini-cli", "gemini_afternoon")
long_life = read_three_ways("gemini-cli", "gemini_long_life")


class TestAfternoon(AfternoonOfAnyClient):
    client = "gemini-cli"

    def test_a_tool_that_was_not_on_offer_never_ran(self, afternoon):
        assert [afternoon.counts(index) for index in range(3)] == [(7, 3, 0), (7, 2, 0), (5, 0, 0)]
        assert afternoon.ending(0, "notes.txt") == ("failed", False)

    def test_every_call_that_ran_is_live(self, afternoon):
        live = [afternoon.summary(index)["live_calls"] for index in range(3)]
        assert live == ([0, 0, 0] if afternoon.way == "import" else [6, 7, 5])


def test_calls_are_joined_without_ids(long_life):
    assert long_life.counts(0) == (10, 1, 1)
    assert [call["outcome"] for call in long_life.calls(0, "echo same")] == ["ok", "ok"]
    assert long_life.ending(0, "milk") == long_life.ending(0, "Exit Code: 1") == ("ok", True)
    assert long_life.ending(0, "rm notes") == ("denied", False)
    assert long_life.touches("notes/new.txt") == [(0, "created", "done")]


def test_compression_doubles_no_prompt_and_its_unknown_cost_is_admitted(long_life):
    assert long_life.prompts(0) == ["Tidy the notes", "Carry on"]
    known = [reply for reply in long_life.served(0) if reply["prompt"]]
    assert len(known) < len(long_life.served(0))
    long_life.assert_cost(0, known)
    assert (long_life.summary(0)["cost_complete"], long_life.marks(0)["compaction"]) == (False, 1)


class TestLiveUse(LiveUseOfAnyClient):
    client = "gemini-cli"
    hooks_file = ".gemini/settings.json"
    older = ("0.35.0", "gemini-3.1-pro-preview", (7, 3, 0))

    def session(self, prompt, steps, **more):
        return {"prompt": prompt, "args": ["--approval-mode", "yolo"], "turns": [[step] for step in steps], **more}

    def command(self, text):
        return {"tool": "run_shell_command", "input": {"command": text}}

    def write(self, path):
        return {"tool": "write_file", "input": {"file_path": path, "content": "x\n"}}
