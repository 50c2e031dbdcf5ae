#!/usr/bin/python3
"""Measures import, list and cost beside ccusage, and file and search beside grep.

Every figure is a ratio of medians from this one run, with the files in the page cache. At --scale 1 it uses 300 MB of
transcripts and a store of 5,000 sessions and a million calls, which needs about 2.5 GB of disk.
Build `aftertrace` and `make_store` first. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))
from harness import AFTERTRACE, BIN, Home  # noqa: E402

CCUSAGE_VERSION = "20.0.24"
TRANSCRIPT_BYTES, SESSIONS, CALLS = 300_000_000, 5_000, 1_000_000
IDS = re.compile(r"\b(msg_|req_|toolu_|agent-a|a(?=[0-9a-f]{16}\b))[0-9a-zA-Z]{5}")

# Each question, and what one would grep for instead.
QUESTIONS = {
    "file": (["file", "config/production.yml"], "config/production.yml"),
    "search, rare text": (["search", "ECONNRESET"], "ECONNRESET"),
    "search, absent text": (["search", "no such words"], "no such words"),
    "search, pattern": (["search", "--regex", "ECONN(RESET|REFUSED)"], "ECONNRESET"),
    "search, text in every session": (["search", "make check"], "make check"),
}


def install_ccusage():
    machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    package = f"@ccusage/ccusage-{sys.platform}-{machine}"
    prefix = Path(tempfile.gettempdir(), f"aftertrace-ccusage-{CCUSAGE_VERSION}-{os.getuid()}")
    program = prefix / "node_modules" / package / "bin" / "ccusage"
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix,
                        f"{package}@{CCUSAGE_VERSION}"], check=True)
        program.chmod(0o755)
    return program


def run_once(command, home):
    """Seconds and peak megabytes. Output goes to a file, because grep stops at the first match for /dev/null."""
    peak = home.path / "peak"
    with open(home.path / "output", "wb") as output:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", peak, *command], env=home.env, cwd=home.path, stdout=output)
        seconds = time.perf_counter() - start
    if done.returncode not in ((0, 1) if command[0] == "grep" else (0,)):
        sys.exit(f"{command} exited with {done.returncode}")
    return seconds, int(peak.read_text().split()[-1]) / 1024


def medians(commands, home, runs, before=lambda name: None):
    """Takes turns, so that a busy moment falls on all of the commands. The first round only warms the caches."""
    samples = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, command in commands.items():
            before(name)
            samples[name].append(run_once(command, home))
    return {name: (statistics.median(seconds for seconds, _ in taken[1:]), max(peak for _, peak in taken))
            for name, taken in samples.items()}


def copy_transcripts(source, home, size):
    """Copies of one real run, each with ids of its own, so that neither tool takes them for duplicates."""
    originals = {str(path.relative_to(source)): path.read_text() for path in source.rglob("*") if path.is_file()}
    sessions = [path.stem for path in source.glob("*/*.jsonl")]
    for copy in range(max(1, round(size / sum(len(text.encode()) for text in originals.values())))):
        fresh = {session: str(uuid.uuid4()) for session in sessions}

        def renamed(text):
            for old, new in fresh.items():
                text = text.replace(old, new)
            return IDS.sub(lambda found: f"{found[1]}{copy:05x}", text)

        for name, text in originals.items():
            home.write(f".claude/projects/{renamed(name)}", renamed(text))


def set_store_aside(home):
    """Not deleted: ext4 is slow to make files straight after thousands were removed, which no first import meets."""
    if home.store.exists():
        home.store.rename(home.path / f"used-{uuid.uuid4()}")
    os.sync()


def measure_history(source, home, scale, ccusage, runs):
    copy_transcripts(source, home, TRANSCRIPT_BYTES * scale)
    figures = medians({"ccusage": [ccusage, "claude", "session", "--json", "--offline"],
                       "import": [AFTERTRACE, "import"], "list": [AFTERTRACE, "list"], "cost": [AFTERTRACE, "cost"]},
                      home, runs, lambda name: name == "import" and set_store_aside(home))
    found, expected = len(home.json("list")), len(list(home.path.glob(".claude/projects/*/*.jsonl")))
    assert found == expected, f"imported {found} of {expected} sessions"
    return figures


def measure_questions(home, scale, runs):
    sessions, calls = max(1, round(SESSIONS * scale)), round(CALLS * scale)
    subprocess.run([BIN / "make_store", home.store, str(sessions), str(calls)], check=True)
    commands = {}
    for name, (arguments, text) in QUESTIONS.items():
        commands[name] = [AFTERTRACE, *arguments]
        commands[f"grep for {name}"] = ["grep", "-rF", "--include=events.ndjson", text, home.store / "sessions"]
    figures = medians(commands, home, runs)
    incidents = len(range(0, sessions, 100))
    assert len(home.json("file", "config/production.yml")) == len(home.json("search", "ECONNRESET")) == incidents
    return figures


def measure(folder, source, scale, options):
    figures = {}
    if options.only != "questions":
        figures |= measure_history(source, Home(folder / "history"), scale, options.ccusage, options.runs)
    if options.only != "history":
        figures |= measure_questions(Home(folder / "questions"), scale, options.runs)
    shutil.rmtree(folder)
    return figures


def rows_of(full, tenth):
    """Name, what was measured, ratio or amount, and its limit."""
    against = {"import": ("ccusage", 2), "list": ("ccusage", 0.1), "cost": ("ccusage", 0.1),
               **{name: (f"grep for {name}", 2) for name in QUESTIONS}}
    ours = [name for name in against if name in full]
    for name in ours:
        other, limit = against[name]
        yield (f"{name} / {other.split()[0]}", f"{full[name][0]:.3f} s / {full[other][0]:.3f} s",
               full[name][0] / full[other][0], limit)
    if "import" in full:
        yield "import, peak MB", "", full["import"][1], 200
    for name in ours:
        yield (f"{name}, 10 x the data", f"{full[name][0]:.3f} s / {tenth[name][0]:.3f} s",
               full[name][0] / tenth[name][0], 10)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="share of the full size; the targets are set for 1")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=["history", "questions"])
    parser.add_argument("--ccusage", help="its native binary; by default it is installed from npm")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="aftertrace-bench-") as scratch:
        rig = Home(Path(scratch, "rig"))
        if options.only != "questions":
            options.ccusage = options.ccusage or install_ccusage()
            rig.rig("bad_afternoon", before="true")
        tenth, full = (measure(Path(scratch, "data"), rig.path / ".claude" / "projects", scale, options)
                       for scale in (options.scale / 10, options.scale))
    rows = list(rows_of(full, tenth))
    if options.json:
        print(json.dumps([dict(zip(("name", "times", "value", "limit"), row)) for row in rows], indent=2))
    else:
        print(f"scale {options.scale:g}, {os.cpu_count()} cores, median of {options.runs}")
        for name, times, value, limit in rows:
            print(f"{name:46} {times:20} {value:7.2f}  at most {limit:<4} {'ok' if value <= limit else 'MISSED'}")
    return int(any(value > limit for _, _, value, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
