"""Settings, chats and payloads of kinds that the rig does not make."""

import json
import shutil
import subprocess
from datetime import datetime, timedelta, timezone

import pytest
from harness import AFTERTRACE, github_token

COMMENTED = """// mine
{
  /* the look,
     of it */
  "ui": {
    "theme": "a // b" // why this theme
  },
  "hooks": {
    // theirs
    "BeforeTool": []
  }
}
"""


def shown(home, *lines):
    heading = {"sessionId": "s1", "projectHash": "00", "startTime": "2026-12-01T10:00:00Z", "kind": "main"}
    home.write(".gemini/tmp/shop/.project_root", str(home.project))
    home.write(".gemini/tmp/shop/chats/session-1.jsonl", "".join(json.dumps(line) + "\n" for line in (heading, *lines)))
    home.run("import")
    return home.json("show", "s1")


def hook(home, event, command, time, **members):
    home.feed(home.payload(event, tool_name="run_shell_command", tool_input={"command": command}, timestamp=time,
                           **members))


def test_setup_keeps_each_comment_in_its_place(home):
    file = home.write(".gemini/settings.json", COMMENTED)
    home.run("setup", "--write", "--client", "gemini-cli")
    assert file.read_text().startswith(COMMENTED[:COMMENTED.index(": []")]) and "AfterTool" in file.read_text()
    home.run("setup", "--remove", "--client", "gemini-cli")
    assert file.read_text().startswith(COMMENTED[:COMMENTED.index("\n  },")]) and "// theirs" in file.read_text()
    assert "aftertrace" not in file.read_text()


@pytest.mark.parametrize("flag, status", [("--no-guard", 0), ("--guard", 2)])
def test_a_missing_program_blocks_only_as_a_guard(home, flag, status):
    program = home.write("$HOME dir/aftertrace", "")
    shutil.copy2(AFTERTRACE, program)
    subprocess.run([program, "setup", "--write", flag, "--client", "gemini-cli"], env=home.env, check=True)
    settings = json.loads((home.path / ".gemini/settings.json").read_text())
    command = settings["hooks"]["BeforeTool"][0]["hooks"][0]["command"]
    assert "$HOME" not in command  # Gemini CLI would expand it
    program.unlink()
    done = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, bool(done.stderr)) == (status, bool(status))


def test_a_result_goes_to_the_retry_and_not_to_the_refused_call(home):
    hook(home, "BeforeTool", "make", "1")
    hook(home, "BeforeTool", "make", "2")
    hook(home, "AfterTool", "make", "3", tool_response={"llmContent": "Output: x\nExit Code: 2\nProcess Group PGID: 1"})
    assert [call["outcome"] for call in home.json("show", "s1")["calls"]] == ["unknown", "failed"]


def test_a_call_that_another_hook_rewrote_is_one_call(home):
    hook(home, "BeforeTool", "make", "1")
    hook(home, "AfterTool", "nice make", "2", tool_response={"llmContent": "Output: x"})
    (call,) = home.json("show", "s1")["calls"]
    assert (call["input"], call["requested_input"]) == ({"command": "nice make"}, {"command": "make"})


@pytest.mark.parametrize("hours_earlier, calls", [(0, 1), (9, 1), (48, 2)])
def test_a_hook_joins_a_call_that_waited_but_not_an_equal_one_from_long_ago(home, hours_earlier, calls):
    asked = (datetime.now(timezone.utc) - timedelta(hours=hours_earlier)).isoformat()
    hook(home, "BeforeTool", "make", "1")
    call = {"id": "c1", "name": "run_shell_command", "args": {"command": "make"}, "status": "scheduled"}
    session = shown(home, {"id": "1", "timestamp": asked, "type": "gemini", "model": "m", "toolCalls": [call]})
    assert len(session["calls"]) == calls


def test_a_users_command_is_no_prompt(home):
    text = ("I ran the following shell command:\n```sh\ncat .env\n```\n\n"
            f"This produced the following result:\n```\nGITHUB_TOKEN={github_token()}\n```")
    session = shown(home, {"id": "1", "type": "user", "content": [{"text": text}]})
    assert session["prompts"] == []
    assert [(call["initiator"], call["outcome"], call["ran"]) for call in session["calls"]] == [
        ("user", "unknown", True)]
    assert home.json("secrets")[0]["sightings"][0]["files"] == [str(home.project / ".env")]


def test_a_file_that_a_prompt_names_is_not_part_of_it(home):
    token = github_token()
    prompt = f"See @.env\n--- Content from referenced files ---\nContent from @.env:\nGITHUB_TOKEN={token}\n"
    home.event("BeforeAgent", prompt=prompt)
    assert [prompt["text"] for prompt in home.json("show", "s1")["prompts"]] == ["See @.env"]
    assert home.json("secrets")[0]["sightings"][0]["files"] == [str(home.project / ".env")]


@pytest.mark.parametrize("time, cost", [("2026-12-31T23:59:59Z", 3.75), ("2027-01-01T00:00:00Z", 7.5)])
def test_a_price_applies_from_its_date(home, time, cost):
    reply = {"id": "1", "timestamp": time, "type": "gemini", "content": "Done", "model": "gemini-3.8-flash",
             "tokens": {"output": 600_000, "thoughts": 400_000}}
    assert shown(home, reply, reply)["session"]["cost_usd"] == pytest.approx(cost)


def test_a_compression_that_was_thrown_away_makes_the_cost_incomplete(home):
    reply = {"id": "1", "type": "gemini", "content": "Done", "model": "gemini-2.5-pro", "tokens": {"output": 1}}
    assert shown(home, reply, {"id": "2", "type": "info", "content": ""})["session"]["cost_complete"] is False


def test_doctor_warns_of_a_folder_in_which_no_hook_runs(home):
    home.run("setup", "--write", "--client", "gemini-cli")
    assert [check["status"] for check in home.json("doctor") if check["id"] == "hooks-trusted"] == ["warn"]
