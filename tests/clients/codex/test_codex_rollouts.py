"""Rollouts and payloads of kinds that the rig does not make."""

import ctypes
import json

import pytest

THREAD = "019f8eab-feec-7043-8561-0821dd49e754"
FORK = "019f8eab-ffff-7043-8561-0821dd49e755"


def event(kind, **members):
    return "event_msg", {"type": kind, **members}


def start(thread=THREAD, model="gpt-5.5", **meta):
    return [("session_meta", {"id": thread, "cwd": "/home/dev/shop", **meta}), event("task_started", turn_id=thread),
            ("turn_context", {"model": model}), event("user_message", message="Go")]


def call(name, arguments, output, call_id):
    given = {"input": arguments} if isinstance(arguments, str) else {"arguments": json.dumps(arguments)}
    return [("response_item", {"type": "function_call", "name": name, "call_id": call_id, **given}),
            ("response_item", {"type": "function_call_output", "call_id": call_id, "output": output})]


def count(total, last):
    usage = {"total_token_usage": {"output_tokens": total}, "last_token_usage": {"output_tokens": last}}
    return event("token_count", info=usage)


def text_of(lines, minute=0):
    dated = [{"timestamp": f"2026-07-23T11:{minute:02}:{second:02}Z", "type": kind, "payload": payload}
             for second, (kind, payload) in enumerate(lines)]
    return "".join(json.dumps(line) + "\n" for line in dated)


def save(home, content, thread=THREAD, folder="sessions/2026/07/23", extension="jsonl"):
    return home.write(f".codex/{folder}/rollout-2026-07-23T11-00-00-{thread}.{extension}", content)


def shown(home, thread=THREAD):
    home.run("import")
    return home.json("show", thread)


def compressed(text):
    zstd, data = ctypes.CDLL("libzstd.so.1"), text.encode()
    packed = ctypes.create_string_buffer(len(data) + 1024)
    size = zstd.ZSTD_compress(packed, ctypes.c_size_t(len(packed)), data, ctypes.c_size_t(len(data)), 3)
    return packed.raw[:size]


def test_a_rollout_that_is_archived_and_compressed_later_adds_only_what_is_new(home):
    lines = start() + [count(10, 10)]
    plain = save(home, text_of(lines))
    assert shown(home)["session"]["tokens"]["output"] == 10
    plain.unlink()
    save(home, compressed(text_of(lines + [count(10, 10), count(15, 5)])), folder="archived_sessions",
         extension="jsonl.zst")
    session = shown(home)["session"]
    assert (session["tokens"]["output"], session["unpriced_models"], session["gaps"]) == (15, [], 0)


def test_a_compressed_rollout_that_is_cut_short_is_reported(home):
    save(home, compressed(text_of(start()))[:-9], extension="jsonl.zst")
    assert home.json("import", status=None)["bad_lines"] == 1


def test_an_older_fork_does_not_pay_again_for_what_it_copied(home):
    parent = start() + call("exec_command", {"cmd": "ls"}, "Exit code: 0\nOutput:\n", "call_1") + [count(10, 10)]
    save(home, text_of(parent))
    own = [event("task_started", turn_id="second"), event("user_message", message="Another way"), count(17, 7)]
    save(home, text_of(start(FORK, forked_from_id=THREAD)[:1] + parent + own, minute=5), FORK)
    fork = shown(home, FORK)["session"]
    assert (fork["forked_from"], fork["tool_calls"], fork["tokens"]["output"]) == (THREAD, 0, 7)
    assert {line.split()[0] for line in home.run("list").stdout.splitlines()[1:3]} == {THREAD[:13], FORK[:13]}


def test_polling_is_part_of_the_command_and_typing_is_a_call(home):
    running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"
    save(home, text_of(start() + call("exec_command", {"cmd": "bash"}, running + "one\n", "call_1")
                       + call("write_stdin", {"session_id": 7, "chars": "rm notes.txt\n"}, running, "call_2")
                       + call("write_stdin", {"session_id": 7, "chars": ""},
                              "Chunk ID: 2\nProcess exited with code 2\nOutput:\ntwo\n", "call_3")))
    assert [(each["tool"], each["outcome"], each["output"]) for each in shown(home)["calls"]] == [
        ("Bash", "failed", "one\ntwo\n"), ("write_stdin", "ok", "")]
    assert [place["action"] for place in home.json("file", "/home/dev/shop/notes.txt")] == ["deleted"]


def test_an_older_cell_is_a_call_whose_literal_commands_are_read(home):
    code = """// tools.exec_command({cmd: "rm comment.txt"})
        const note = "tools.exec_command({cmd: 'rm string.txt'})";
        await tools.exec_command({cmd: 'rm "a b.txt"', prefix_rule: [["rm"], {a: [x]}.a, ], workdir: "/srv/app"});
        await tools.exec_command({cmd: `rm ${name}.txt`});
        await tools.exec_command({cmd: "rm half" + rest});"""
    save(home, text_of(start() + call("exec", code, "Script completed\nOutput:\n", "call_1")))
    assert [each["tool"] for each in shown(home)["calls"]] == ["exec"]
    assert [place["path"] for place in home.json("files", THREAD)] == ["/srv/app/a b.txt"]


@pytest.mark.parametrize("meta", [{}, {"history_mode": "paginated"}])
def test_todos_in_a_cell_are_a_call_unless_the_cell_failed(home, meta):
    code = "await tools.update_plan({plan: [{step: 'Test', status: 'pending'}]});"
    save(home, text_of(start(**meta) + call("exec", code, "Script completed\nOutput:\n", "call_1")
                       + call("exec", "oops();" + code, "Script failed\nOutput:\n", "call_2")))
    assert [each["tool"] for each in shown(home)["calls"]].count("update_plan") == 1
    assert "0 of 1 done: Test" in home.run("show").stdout


@pytest.mark.parametrize("result, passed", [({"exit_code": 0, "output": "ok  \tshop/cart\t0.1s\n"}, True),
                                            ({"exit_code": 1, "output": "FAIL\tshop/cart\t0.1s\n"}, False),
                                            ({"session_id": 7, "output": "ok  \tshop/cart\t0.1s\n"}, None)])
def test_a_test_run_that_an_older_cell_printed_as_json(home, result, passed):
    code = 'text(JSON.stringify(await tools.exec_command({cmd: "go test ./..."})));'
    save(home, text_of(start() + call("exec", code, f"Script completed\nOutput:\n{json.dumps(result)}", "call_1")))
    home.run("import")
    assert home.json("review", THREAD)[0]["last_test"]["passed"] is passed


def test_the_rollout_tells_that_a_live_command_left_the_sandbox(home):
    asked = {"cmd": "git fetch", "sandbox_permissions": "require_escalated"}
    rollout = save(home, text_of(start() + call("exec_command", asked, "Exit code: 0\nOutput:\n", "call_1")))
    fields = {"turn_id": "1", "transcript_path": str(rollout)}
    home.event("PreToolUse", THREAD, tool_name="Bash", tool_input={"command": "git fetch"}, tool_use_id="call_1",
               **fields)
    home.event("Stop", THREAD, **fields)
    assert [(each["live"], each["sandboxed"]) for each in home.json("show", THREAD)["calls"]] == [(True, False)]


@pytest.mark.parametrize("model, cost", [("gpt-5.5", 0.075), ("gpt-6-sol", 0), ("codex-auto-review", 0)])
def test_fast_mode_and_unconfirmed_prices(home, model, cost):
    fast = event("thread_settings_applied", thread_settings={"service_tier": "priority"})
    save(home, text_of(start(model=model) + [fast, count(1000, 1000)]))
    session = shown(home)["session"]
    assert (session["cost_usd"], session["unpriced_models"]) == (pytest.approx(cost), [] if cost else [model])


def test_compaction_at_a_change_of_model_is_priced_as_the_old_one(home):
    def usage(name):
        return "token_usage_record", {"response_id": name, "model": "gpt-6.2-sol", "usage": {"output_tokens": 1000}}

    save(home, text_of(start() + [event("task_started", turn_id="2"), usage("a"),
                                  ("turn_context", {"model": "gpt-6.2-sol"}), usage("b")]))
    assert shown(home)["session"]["cost_usd"] == pytest.approx(0.03 + 0.01)


@pytest.mark.parametrize("meta, more", [({"originator": "codex-tui", "history_mode": "paginated"}, []),
                                        ({}, [event("context_compacted")])])
def test_requests_that_no_rollout_holds_make_the_cost_incomplete(home, meta, more):
    save(home, text_of(start(**meta) + [count(10, 10)] + more))
    assert shown(home)["session"]["cost_complete"] is False


def test_a_reviews_request_is_one_prompt(home):
    review, again = event("user_message", message="Review it"), event("user_message", message="Again")
    save(home, text_of(start() + [event("entered_review_mode"), review, review, event("exited_review_mode"),
                                  again, again]))
    assert [prompt["text"] for prompt in shown(home)["prompts"]] == ["Go", "Review it", "Again", "Again"]


def test_an_interrupt_is_shown_in_words(home):
    home.feed(home.payload("Interrupt", THREAD, turn_id="1"))
    assert [(mark["kind"], mark["text"]) for mark in shown(home)["marks"]] == [
        ("interrupt", "the user interrupted the turn")]


def test_a_rollout_under_any_name_is_not_taken_for_claude_codes(home):
    home.run("import", home.write("copy.jsonl", text_of(start())))
    assert [(each["id"], each["client"]) for each in home.json("list")] == [(THREAD, "codex")]


def test_import_can_be_limited_to_one_client(home):
    save(home, text_of(start()))
    assert [home.json("import", "--client", name)["sessions_found"] for name in ("claude-code", "codex")] == [0, 1]


@pytest.mark.parametrize("tool, text", [("apply_patch", "{}"), ("Bash", "apply_patch <<'EOF'\n{}EOF\n")])
def test_the_guard_reads_every_file_of_a_patch(home, tool, text):
    home.configure("[guard]\nhold_seconds = 0.1\n")
    patch = ("*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: b.txt\n"
             "*** Move to: ../.codex/config.toml\n@@\n-a\n+b\n*** End Patch\n")
    payload = home.payload("PreToolUse", tool_name=tool, tool_input={"command": text.format(patch)}, tool_use_id="c")
    assert "client-settings" in home.feed(payload, "--client=codex", "--guard")


def test_setup_never_trusts_its_own_hooks(home):
    config = home.write(".codex/config.toml", "# mine\n")
    assert "/hooks" in home.run("setup", "--write", "--client", "codex").stdout
    assert config.read_text() == "# mine\n"
    assert [check["id"] for check in home.json("doctor", status=1) if check["status"] == "fail"] == ["hooks-trusted"]


def test_leaving_the_sandbox_is_slight_since_codex_always_asks(home):
    asked = {"cmd": "git fetch", "sandbox_permissions": "require_escalated"}
    save(home, text_of(start() + call("exec_command", asked, "", "c1")))
    home.run("import")
    assert [(each["rule"], each["severity"]) for each in home.json("risks")] == [("sandbox-disabled", "low")]
