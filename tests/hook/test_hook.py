"""The hook loses nothing, whatever it is fed and whatever happens to it."""

import json
import os
import random
import resource
import signal
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import AFTERTRACE, SANITIZED, github_token, has_namespaces, require


def result_with(home, raw_json):
    """A payload whose result is these bytes, as they are."""
    payload = home.payload("PostToolUse", tool_name="Bash", tool_use_id="t1", tool_input={}, tool_response="<>")
    return json.dumps(payload).encode().replace(b'"<>"', raw_json)


def start_hook(home):
    return subprocess.Popen([AFTERTRACE, "hook"], stdin=subprocess.PIPE, env=home.env, bufsize=0)


def gaps(home, session="s1"):
    return [mark["text"] for mark in home.json("show", session)["marks"] if mark["kind"] == "gap"]


def test_input_is_on_disk_before_the_call_runs(home):
    home.event("PreToolUse", tool_name="NotYetInvented", tool_use_id="t1", tool_input={"x": [1.5]}, novel={"a": 1})
    [record] = home.records()
    assert (record["v"], record["seq"], record["kind"], record["tool"]) == (1, 1, "call", "NotYetInvented")
    assert (record["body"]["input"], record["body"]["novel"]) == ({"x": [1.5]}, {"a": 1})
    assert home.json("show", "s1")["calls"][0]["outcome"] == "unknown"


@pytest.mark.parametrize("umask", [0, 0o777])
def test_modes_whatever_the_umask(home, umask):
    home.feed(home.payload("UserPromptSubmit", prompt=github_token()), umask=umask)
    home.feed(home.payload("Stop"), umask=umask)
    home.run("list", umask=umask)
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in [home.store, *home.store.rglob("*")]}
    assert modes == {path: 0o700 if path.is_dir() else 0o600 for path in modes}


def test_concurrent_writers(home):
    events = 2 if SANITIZED else 25  # a sanitized hook takes a hundred times as long

    def write(writer):
        for event in range(events):
            home.event("UserPromptSubmit", prompt=f"{writer} {event} " + "word " * 20_000)

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(write, range(32)))
    records = [record for record in home.records() if record["kind"] == "prompt"]
    assert [record["seq"] for record in home.records()] == list(range(1, len(home.records()) + 1))
    assert len({record["body"]["text"][:6] for record in records}) == len(records) == 32 * events
    assert {len(record["body"]["text"]) // 1000 for record in records} == {100}
    assert home.json("verify")["ok"]


def test_killed_writers_leave_no_stuck_lock(home):
    rng = random.Random(1)
    payload = json.dumps(home.payload("UserPromptSubmit", prompt="word " * 40_000)).encode()
    for _ in range(40):
        hook = start_hook(home)
        hook.stdin.write(payload)
        hook.stdin.close()
        time.sleep(rng.random() * 0.004)
        hook.kill()
        hook.wait()
    call = home.bash("echo after")
    assert [each["id"] for each in home.json("show", "s1")["calls"]] == [call]


@pytest.mark.parametrize("kept", [1, 40, -120, -2])
def test_torn_line_is_reported_once_and_recording_goes_on(home, kept):
    home.bash("echo before")
    with home.log().open("ab") as log:
        log.write(home.log().read_bytes().splitlines(keepends=True)[-1][:kept])
    assert len(gaps(home)) == 1
    home.bash("echo after")
    assert ["torn line" in gap for gap in gaps(home)] == [True]
    assert [call["outcome"] for call in home.json("show", "s1")["calls"]] == ["ok", "ok"]


def test_a_record_that_lacks_only_its_newline_is_whole(home):
    home.bash("true")
    home.log().write_bytes(home.log().read_bytes()[:-1])
    assert home.json("show", "s1")["calls"][0]["outcome"] == "ok"
    home.bash("true")
    assert [record["seq"] for record in home.records()] == [1, 2, 3, 4]
    assert gaps(home) == []


@pytest.mark.parametrize("raw, stored, repair", [
    (rb'"a\ud800b"', "a\ufffdb", "lone_surrogate"),
    (rb'"a\udc00\ud83d\ude00"', "a\ufffd\U0001f600", "lone_surrogate"),
    (b'"caf\xe9 \xed\xa0\x80"', "caf\ufffd \ufffd\ufffd\ufffd", "invalid_utf8"),
    (b'"a\x00b"', "a\0b", "control_character"),
    (rb'"a\qb"', "a\\qb", "bad_escape"),
    (b"[1e999,-1e999999999999,2]", ["1e999", "-1e999999999999", 2], "number_out_of_range"),
])
def test_repairs_are_marked(home, raw, stored, repair):
    home.feed(result_with(home, raw))
    [record] = home.records()
    assert (record["body"]["output"], record["body"]["repairs"]) == (stored, [repair])


def test_deep_nesting_is_kept_as_redacted_text(home):
    token = github_token()
    home.feed(result_with(home, b"[" * 200_000 + f'"{token}"'.encode() + b"]" * 200_000))
    assert home.records()[0]["body"]["repairs"] == ["too_deep"]
    assert token.encode() not in home.stored_bytes()
    assert home.json("show", "s1")["calls"][0]["outcome"] == "ok"
    assert subprocess.run(["jq", ".", home.log()], stdout=subprocess.DEVNULL).returncode == 0


def test_a_16_mb_line_keeps_its_ends_and_its_length(home):
    text = "HEAD " + "x y " * 4_000_000 + " TAIL"
    home.bash("cat big", text)
    stored = home.records()[1]["body"]["output"]["stdout"]
    assert stored.startswith("HEAD") and stored.endswith("TAIL") and f"[TRUNCATED:{len(text)} bytes]" in stored


def test_oversize_payload_is_drained_in_bounded_memory(home):
    hook = start_hook(home)
    hook.stdin.write(result_with(home, b'"')[:-1])
    for _ in range(300):
        hook.stdin.write(b"x" * 1_000_000)
    peak_kb = next(int(line.split()[1]) for line in open(f"/proc/{hook.pid}/status") if line.startswith("VmHWM"))
    hook.stdin.close()
    assert hook.wait() == 0
    [record] = home.records()
    assert (record["kind"], record["body"]["reason"]) == ("gap", "oversize_payload")
    assert record["body"]["bytes"] > 300_000_000
    assert SANITIZED or peak_kb < 64_000


def test_stdin_in_slow_pieces(home):
    payload, hook = result_with(home, '"café"'.encode()), start_hook(home)
    for start in range(0, len(payload), 7):
        hook.stdin.write(payload[start:start + 7])
        time.sleep(0.003)
    hook.stdin.close()
    assert hook.wait() == 0
    assert home.records()[0]["body"]["output"] == "café"


def test_what_cannot_be_parsed_is_kept_as_redacted_text(home):
    token = github_token()
    home.feed(result_with(home, f'"see {token} and'.encode()))
    [record] = home.records()
    assert record["kind"] == "unparsed" and "see [REDACTED:" in record["body"]["text"]
    assert token.encode() not in home.stored_bytes()
    assert len(gaps(home)) == 1


def test_unknown_event(home):
    home.event("SomethingNew", secrets=["theirs"], detail=1)
    [record] = home.records()
    assert record["kind"] == "event"
    assert record["body"] == {"event": "SomethingNew", "cwd": str(home.project), "payload_secrets": ["theirs"],
                              "detail": 1, "workspace": {"home": str(home.path)}}


def test_any_bytes_give_one_valid_line(home):
    rng = random.Random(7)
    whole = result_with(home, rb'{"stdout": "a\nb", "n": [1, 2.5, null]}')
    payloads = 60 if SANITIZED else 200
    for number in range(payloads):
        mutated = bytearray(whole)
        for _ in range(rng.randint(1, 6)):
            mutated[rng.randrange(len(whole))] = rng.choice([rng.randrange(256), *b'"\\{}[]\n'])
        home.feed(bytes(mutated) if number % 4 else rng.randbytes(rng.randrange(60)))
    lines = [line for log in home.store.glob("sessions/*/events.ndjson") for line in log.read_bytes().splitlines()]
    assert [json.loads(line.decode())["v"] for line in lines] == [1] * payloads
    assert home.run("list").stderr == ""


@pytest.mark.parametrize("session", ["..", ".", "../../escape", "/tmp/escape", "a\0b", "x" * 5000, "", 7, None])
def test_odd_session_ids_stay_inside(home, session):
    home.event("Notification", session)
    [log] = home.path.rglob("events.ndjson")
    assert log.parent.parent == home.store / "sessions"
    assert len(home.json("list")) == 1


def test_a_secret_in_an_id_or_a_name_is_not_stored(home):
    token = github_token()
    home.event("PreToolUse", token, tool_name=token, tool_use_id=token, agent_id=token, tool_input={token: 1})
    home.event("Stop", token)
    assert len(home.json("list")) == 1
    assert token.encode() not in home.stored_bytes()


@pytest.mark.parametrize("planted", ["sessions", "sessions/s1", "sessions/s1/events.ndjson", "sessions/s1/lost",
                                     "fingerprint.key", "known-secrets", "read-from-files", "cache", "heads"])
@pytest.mark.parametrize("target", ["folder", "folder/file", "folder/absent"])
def test_planted_symlinks_are_not_followed(home, planted, target):
    outside = home.write("folder/file", "mine")
    link = home.store / planted
    link.parent.mkdir(parents=True)
    link.symlink_to(home.path / target)
    home.bash("cat .env", f"TOKEN={github_token()}")
    home.event("Stop")
    home.run("list", status=None)
    assert (list(outside.parent.iterdir()), outside.read_text()) == ([outside], "mine")


def test_a_failed_write_is_rolled_back_and_shows_as_a_gap(home):
    home.bash("true")
    size = home.log().stat().st_size
    home.feed(home.payload("UserPromptSubmit", prompt="word " * 1000), restore_signals=True,
              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size + 100, size + 100)))
    assert b"word" not in home.log().read_bytes()
    assert len(gaps(home)) == 1
    home.bash("true")
    assert [record["body"]["reason"] for record in home.records() if record["kind"] == "gap"] == ["lost_events"]
    assert len(gaps(home)) == 1


def in_namespace(home, mounts, script):
    require(has_namespaces(), "bubblewrap with user namespaces")
    home.write("payload", json.dumps(home.payload("PreToolUse", tool_name="Bash", tool_input={"command": "x " * 9000})))
    done = subprocess.run(["bwrap", "--dev-bind", "/", "/", *mounts, "sh", "-ec", script, AFTERTRACE], env=home.env,
                          cwd=home.path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_full_disk(home):
    home.store.mkdir()
    shown = in_namespace(home, ["--size", "262144", "--tmpfs", home.store], """
        "$0" hook < payload
        cat /dev/zero > .aftertrace/filler 2>/dev/null || true
        "$0" hook < payload; "$0" hook < payload
        rm .aftertrace/filler
        "$0" hook < payload
        "$0" show s1 --json""")
    assert [mark["text"] for mark in json.loads(shown)["marks"]] == ["events that could not be written to the store: 2"]
    assert len(json.loads(shown)["calls"]) == 2


def test_read_only_store(home):
    home.bash("true")
    shown = in_namespace(home, ["--ro-bind", home.store, home.store], '"$0" hook < payload; "$0" list --json')
    assert [(each["tool_calls"], each["gaps"]) for each in json.loads(shown)] == [(1, 1)]
    home.bash("true")
    assert [record["kind"] for record in home.records()] == ["call", "result", "gap", "call", "result"]


@pytest.mark.parametrize("arguments, env", [(["--nonsense", "-x", "A", "B"], {}), (["--store"], {}), ([], {"HOME": ""}),
                                            ([], {"AFTERTRACE_DIR": "/dev/null/store"})])
def test_exits_0_in_silence_whatever_happens(home, arguments, env):
    assert home.feed(home.payload("PreToolUse"), *arguments, env=env) == ""


@pytest.mark.skipif(SANITIZED, reason="a sanitizer build shows its faults")
def test_a_crash_exits_0(home):
    hook = start_hook(home)
    hook.stdin.write(b" " * 1_000_000)
    os.kill(hook.pid, signal.SIGSEGV)
    assert hook.wait() == 0


def test_run_bare_by_an_older_claude_code(home):
    home.run(input=json.dumps(home.payload("Notification")), env={"CLAUDE_PROJECT_DIR": str(home.project)})
    assert len(home.records()) == 1


def test_a_fifo_as_transcript_does_not_hang(home):
    os.mkfifo(home.path / "fifo")
    home.event("Stop", transcript_path=str(home.path / "fifo"))
    assert home.json("list")[0]["cost_usd"] is None


@pytest.mark.skipif(SANITIZED, reason="sanitizer builds are dynamic")
def test_release_build_is_static():
    assert "NEEDED" not in subprocess.run(["readelf", "-d", AFTERTRACE], capture_output=True, text=True).stdout
