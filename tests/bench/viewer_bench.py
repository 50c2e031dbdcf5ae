#!/usr/bin/python3
"""Measures the viewer: first rows, stalls of the GUI thread, memory, live delay, idle CPU and scrolling a long story.

At --scale 1 the store holds a session of a million events among 5,000 others, which needs about 1.5 GB of disk.
The window is 1500x900 on Qt's offscreen platform, unless QT_QPA_PLATFORM names another. "Cold" means that the store's
cache was deleted; the logs are in the page cache throughout.
Build `aftertrace`, `make_store` and `viewer_probe` first. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timezone
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))
from harness import BIN, Home  # noqa: E402

CALLS_IN_A_MILLION_EVENTS, SESSIONS, CALLS_A_SESSION = 460_000, 5_000, 20


def make_store(home, sessions, calls):
    """Returns the ids of the sessions in the store."""
    subprocess.run([BIN / "make_store", home.store, str(sessions), str(calls)], check=True, env=home.env)
    return sorted(path.name for path in (home.store / "sessions").iterdir())


def make_huge_store(folder, scale):
    home, single = Home(folder / "huge"), Home(folder / "single")
    sessions = max(1, round(SESSIONS * scale))
    make_store(home, sessions, sessions * CALLS_A_SESSION)
    [huge] = make_store(single, 1, round(CALLS_IN_A_MILLION_EVENTS * scale))
    shutil.rmtree(home.store / "sessions" / huge, ignore_errors=True)
    shutil.move(single.store / "sessions" / huge, home.store / "sessions")
    with open(home.log(huge), "rb") as log:
        print(f"{sum(1 for _ in log):,} events in one of {sessions:,} sessions")
    return home, huge


def probe(home, session, cold=False, idle_seconds=0):
    if cold:
        shutil.rmtree(home.store / "cache", ignore_errors=True)
    # Writing out the gigabyte that was just made would hold up every read from the disk, Qt's own code included.
    os.sync()
    display = {name: os.environ[name] for name in ("QT_QPA_PLATFORM", "DISPLAY", "XAUTHORITY") if name in os.environ}
    env = {**home.env, "AFTERTRACE_BIN": str(BIN), "QT_QPA_PLATFORM": "offscreen", **display}
    command = [BIN / "viewer_probe", session, str(time.monotonic() * 1000), str(idle_seconds)]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"viewer_probe failed: {done.stderr}")
    return json.loads(done.stdout)


def stall_unit(figures):
    return ("ms ({running_ms:.0f} running, {queued_ms:.0f} queued for a core, {disk_reads:.0f} blocks read; "
            "the phase took {took_ms:.0f} ms; peak so far {peak_mb:.0f} MB)").format(**figures)


def huge_store_rows(folder, scale, idle_seconds):
    home, huge = make_huge_store(folder, scale)
    runs = {
        "store, cold": probe(home, "latest", cold=True),
        "store": probe(home, "latest"),
    }
    # A real log names its home folder from the start. Learning it while being followed would analyse it all again.
    home.event("UserPromptSubmit", huge, prompt="Carry on")
    runs |= {
        "huge session, cold": probe(home, huge, cold=True),
        "huge session": probe(home, huge, idle_seconds=idle_seconds),
    }
    for name, run in runs.items():
        yield f"first rows, {name}", run["first_rows_ms"], 500, "ms"
        if "chosen_ms" in run:
            yield f"first rows of a session chosen meanwhile, {name}", run["chosen_ms"], 500, "ms"
        yield f"every call shown, {name}", run["open_ms"], None, "ms"
        for phase, figures in run["phases"].items():
            yield f"longest stall while {phase}, {name}", figures["blocked_ms"], 50, stall_unit(figures)
        yield f"peak memory, {name}", run["peak_mb"], 400, "MB"
    worked = runs["huge session"]
    for pane, delays in (("calls", worked["live_ms"]), ("story", worked["story_live_ms"])):
        yield f"hook to screen in {pane}, median", statistics.median(delays), 250, "ms"
        yield f"hook to screen in {pane}, worst", max(delays), 250, "ms"
    yield "CPU when idle", worked["idle_cpu_percent"], 0.5, "% of a core"


def long_session_rows(folder):
    homes = {calls: Home(folder / f"calls-{calls}") for calls in (1, 20_000)}
    sessions = {calls: make_store(home, 1, calls)[0] for calls, home in homes.items()}
    for cold in (True, False):
        runs = {calls: [] for calls in homes}
        # In turns, so that a busy moment falls on both.
        for calls in [*homes] * 7:
            runs[calls].append(probe(homes[calls], sessions[calls], cold))
        short, long = (statistics.median(run["open_ms"] for run in each) for each in runs.values())
        name = "20,000 calls, cold" if cold else "20,000 calls"
        yield f"{name}, against one call", long / short, 3, f"times ({long:.0f} ms and {short:.0f} ms)"
        yield f"peak memory, {name}", max(run["peak_mb"] for run in runs[20_000]), 200, "MB"


def longest_replies():
    """Each is past what the story shows of one reply."""
    return ["| a | b | c | d | e | f |\n" + "|---" * 6 + "|\n" + "| one | `two` | **three** | 4 | 5 | 6 |\n" * 700,
            "- Some **prose** with `code` in it, and then some more.\n" * 700]


def write_long_story(home, replies):
    """A prompt every ten replies. Each reply has prose, a list and code, and every fifth a table. It ends by writing a
    file of 10,000 lines."""
    lines = []
    longest = longest_replies()
    for number in range(replies):
        line = {"sessionId": "story", "cwd": str(home.project),
                "timestamp": datetime.fromtimestamp(1.7e9 + 20 * number, timezone.utc).isoformat()}
        if number % 10 == 0:
            lines.append({**line, "type": "user", "uuid": f"u{number}", "message": {"content": f"Step {number}"}})
        text = f"## Reply {number}\n\n" + "Some **prose** with `code` in it. " * (1 + number % 20)
        text += "\n\n- one\n- two\n\n```python\n" + "total = price * count\n" * (1 + number % 12) + "```\n"
        text += "\n| a | b |\n|---|---|\n| 1 | 2 |\n" * (number % 5 == 0)
        content = [{"type": "text", "text": longest[number] if number < len(longest) else text},
                   {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash", "input": {"command": "make"}}]
        lines.append({**line, "type": "assistant", "uuid": f"a{number}",
                      "message": {"id": f"msg_{number}", "content": content}})
    written = {"file_path": str(home.project / "long.txt"), "content": "".join(f"{n}\n" for n in range(10_000))}
    call = {"type": "tool_use", "id": "toolu_write", "name": "Write", "input": written}
    result = {"type": "tool_result", "tool_use_id": "toolu_write", "content": "File created successfully"}
    lines += [{**line, "type": "assistant", "uuid": "write", "message": {"id": "msg_write", "content": [call]}},
              {**line, "type": "user", "uuid": "written", "message": {"content": [result]},
               "toolUseResult": {"type": "create", "filePath": written["file_path"]}}]
    return home.write("story.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def story_rows(folder, replies):
    home = Home(folder / "story")
    home.run("import", str(write_long_story(home, replies)))
    run = probe(home, "story", idle_seconds="story")
    yield f"rows in a story of {replies:,} replies", run["story_rows"], None, "rows"
    yield "lines in its longest diff", run["diff_lines"], None, "lines"
    for phase, figures in run["phases"].items():
        yield f"longest stall while {phase}", figures["blocked_ms"], 50, stall_unit(figures)
    yield "peak memory, story", run["peak_mb"], 200, "MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="of the huge store (default 1)")
    parser.add_argument("--idle", type=int, default=65, help="seconds of idling; 65 takes in one sweep of the store")
    parser.add_argument("--replies", type=int, default=10_000, help="in the long story (default 10,000)")
    parser.add_argument("--only-story", action="store_true", help="measure nothing else")
    options = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory(prefix="aftertrace-viewer-bench-") as folder:
        others = [huge_store_rows(Path(folder), options.scale, options.idle), long_session_rows(Path(folder))]
        for rows in [story_rows(Path(folder), options.replies), *([] if options.only_story else others)]:
            for name, value, limit, unit in rows:
                verdict = "" if limit is None else f"{'ok' if value <= limit else 'MISSED'}, limit {limit}"
                missed = missed or verdict.startswith("MISSED")
                print(f"{name:68}{verdict:18}{value:9.2f} {unit}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
