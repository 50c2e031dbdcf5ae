#!/usr/bin/python3
"""Measures import and the questions beside ccusage and ripgrep, and how they grow.

Every figure is a ratio of medians from this one run, with the files in the page cache. --transcripts takes real
history: a home folder, of which only the clients' transcripts are read. Without it, the rig's are copied up to 300 MB.
The last part makes a store of 5,000 sessions and a million calls, which needs about 2.5 GB of disk.
Build the target `benchmarks` first. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import re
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
TRANSCRIPT_FOLDERS = (".claude/projects", ".codex/sessions", ".gemini/tmp")
SESSIONS_REVIEWED = 20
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
    if done.returncode not in ((0, 1) if command[0] in ("grep", "rg") else (0,)):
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


def link_transcripts(source, home):
    for folder in TRANSCRIPT_FOLDERS:
        if (source / folder).is_dir():
            (home.path / folder).parent.mkdir()
            (home.path / folder).symlink_to((source / folder).resolve())


def bytes_under(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def ratio(figures, name, other, limit):
    """A row: its name, what was measured, the ratio or amount, and its limit."""
    ours, theirs = figures[name][0], figures[other][0]
    return f"{name} / {other.split()[0]}", f"{ours:.3f} s / {theirs:.3f} s", ours / theirs, limit


def measure_history(home, options):
    folders = [home.path / folder for folder in TRANSCRIPT_FOLDERS if (home.path / folder).is_dir()]
    ccusage = {"ccusage": [options.ccusage, "session", "--json", "--offline"]}
    first = medians({**ccusage, "first import": [AFTERTRACE, "import"]}, home, options.runs,
                    lambda name: name == "first import" and set_store_aside(home))
    yield ratio(first, "first import", "ccusage", 3)
    yield "first import, peak MB", "", first["first import"][1], 200
    yield "store, % of the transcripts", "", 100 * bytes_under(home.store) / sum(map(bytes_under, folders)), 35

    sessions = home.json("list")
    since = sessions[:SESSIONS_REVIEWED][-1]["last_activity"]
    changed = next(touch["path"] for each in sessions for touch in home.json("files", each["id"], "--changes"))
    name = "/".join(changed.split("/")[-2:])
    figures = medians({**ccusage, "import, nothing new": [AFTERTRACE, "import"], "list": [AFTERTRACE, "list"],
                       "cost": [AFTERTRACE, "cost"], "review --since": [AFTERTRACE, "review", "--since", since],
                       "file": [AFTERTRACE, "file", name], "rg for file": ["rg", "-F", name, *folders],
                       "search": [AFTERTRACE, "search", "ECONNRESET"],
                       "rg for search": ["rg", "-F", "ECONNRESET", *folders]}, home, options.runs)
    for quick in ("import, nothing new", "list", "cost"):
        yield ratio(figures, quick, "ccusage", 0.05)
    yield ratio(figures, "review --since", "ccusage", 0.25)
    yield ratio(figures, "file", "rg for file", 1)
    yield ratio(figures, "search", "rg for search", 1)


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


def measure_growth(scratch, options):
    tenth, full = (measure_questions(Home(scratch / f"store-{scale}"), scale, options.runs)
                   for scale in (options.scale / 10, options.scale))
    for name in QUESTIONS:
        yield ratio(full, name, f"grep for {name}", 2)
        now, before = full[name][0], tenth[name][0]
        yield f"{name}, 10 x the data", f"{now:.3f} s / {before:.3f} s", now / before, 11


def measure(scratch, options):
    if options.only != "questions":
        options.ccusage = options.ccusage or install_ccusage()
        home = Home(scratch / "history")
        if options.transcripts:
            link_transcripts(options.transcripts, home)
        else:
            rig = Home(scratch / "rig")
            rig.rig("bad_afternoon", before="true")
            copy_transcripts(rig.path / ".claude" / "projects", home, TRANSCRIPT_BYTES * options.scale)
        yield from measure_history(home, options)
    if options.only != "history":
        yield from measure_growth(scratch, options)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="share of the full size; the targets are set for 1")
    parser.add_argument("--transcripts", type=Path, metavar="HOME")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=["history", "questions"])
    parser.add_argument("--ccusage", help="its native binary; by default it is installed from npm")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="aftertrace-bench-") as scratch:
        rows = list(measure(Path(scratch), options))
    if options.json:
        print(json.dumps([dict(zip(("name", "times", "value", "limit"), row)) for row in rows], indent=2))
    else:
        print(f"scale {options.scale:g}, {os.cpu_count()} cores, median of {options.runs}")
        for name, times, value, limit in rows:
            print(f"{name:46} {times:20} {value:7.2f}  at most {limit:<4} {'ok' if value <= limit else 'MISSED'}")
    return int(any(value > limit for _, _, value, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
