#!/usr/bin/python3
"""What file history costs the hook, as ratios to /bin/true and to `git status --porcelain`, from one run."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

BIN = Path(os.environ.get("AFTERTRACE_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))
GIT = shutil.which("git") or "git"
FILES_IN_FOLDER = 12


def source_text(size):
    """Real code: the C++ library's headers."""
    headers = sorted(Path("/usr/include/c++").glob("*/bits/stl_*.h"))
    return "".join(path.read_text() for path in headers[:12])[:size]


def fill(top, count):
    for number in range(count):
        folder = top / f"p{number // (FILES_IN_FOLDER * 40)}" / f"d{number // FILES_IN_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.c").write_text(f"int value{number % 1000};\n")


class Project:
    def __init__(self, home, files, modules):
        self.home, self.path, self.calls = home, home / "shop", 0
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"]}
        fill(self.path, files)
        fill(self.path / "node_modules", modules)
        (self.path / ".gitignore").write_text("node_modules/\n")
        self.edited = self.path / "edited.h"
        self.edited.write_text(source_text(50_000))
        time.sleep(1.1)  # git trusts no file that is as new as its index
        for words in "init -q", "add -A", "-c user.name=dev -c user.email=dev@example.com -c gc.auto=0 commit -qm x":
            subprocess.run([GIT, *words.split()], cwd=self.path, env=self.env, check=True)
        os.sync()

    def timed(self, command, stdin="/dev/null"):
        """Milliseconds from spawn to exit."""
        streams = [(os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
                   (os.POSIX_SPAWN_OPEN, 1, "/dev/null", os.O_WRONLY, 0)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, self.env, file_actions=streams), 0)
        elapsed = (time.perf_counter() - start) * 1000
        assert status == 0, command
        self.peak_mb = usage.ru_maxrss / 1024
        return elapsed

    def hook(self, event, tool, tool_input, **fields):
        self.calls += event == "PreToolUse"
        payload = {"session_id": "bench", "cwd": str(self.path), "hook_event_name": event, "tool_name": tool,
                   "tool_input": tool_input, "tool_use_id": f"toolu_{self.calls}", **fields}
        (self.home / "payload").write_text(json.dumps(payload))
        return self.timed([str(BIN / "aftertrace"), "hook"], str(self.home / "payload"))

    def shell_call(self, command, work=lambda: None):
        before = self.hook("PreToolUse", "Bash", {"command": command})
        work()
        return before, self.hook("PostToolUse", "Bash", {"command": command}, tool_response={"stdout": ""})

    def script_call(self):
        return self.shell_call("./generate", lambda: (self.path / "p0/d0/file0.c").write_text(f"{self.calls}\n"))

    def edit_call(self):
        text = self.edited.read_text()
        at = text.index("\n", self.calls * 7919 % 49_000)
        change = {"file_path": str(self.edited), "old_string": text[at - 20:at], "new_string": f"// {self.calls}"}
        before = self.hook("PreToolUse", "Edit", change)
        self.edited.write_text(f"{text[:at]} // {self.calls}{text[at:]}")
        return before, self.hook("PostToolUse", "Edit", change, tool_response={"originalFile": text})

    def git_status(self):
        return self.timed([GIT, "-C", str(self.path), "status", "--porcelain"])

    def forget(self):
        shutil.rmtree(self.home / ".aftertrace" / "history", ignore_errors=True)

    def history_mb(self):
        return sum(path.lstat().st_blocks for path in (self.home / ".aftertrace/history").rglob("*")) * 512 / 2**20


def show(name, figure, unit, target):
    print(f"  {name:44}{figure:8.2f}{unit}  (at most {target:g})")


def measure(project, runs, scan_target):
    times = defaultdict(list)
    project.git_status()
    for _ in range(min(runs, 5)):
        project.forget()
        times["first"].append(project.shell_call("./generate")[0])
    for _ in range(runs):
        times["git"].append(project.git_status())
        for name, pair in ("script", project.script_call()), ("read", project.shell_call("grep -n x edited.h")), \
                ("edit", project.edit_call()):
            times[f"{name} before"].append(pair[0])
            times[f"{name} after"].append(pair[1])
            times["true"].append(project.timed(["/bin/true"]))
    median = {name: statistics.median(values) for name, values in times.items()}
    print(f"  /bin/true {median['true']:.2f} ms, git status {median['git']:.1f} ms")
    for side in "before", "after":
        show(f"a call that only reads, {side}", median[f"read {side}"] / median["true"], "x /bin/true", 1.5)
        show(f"an Edit of 50 KB, {side}", median[f"edit {side}"] / median["true"], "x /bin/true", 4)
        show(f"a call that may write anything, {side}", median[f"script {side}"] / median["git"], "x git", scan_target)
    show("the first look", median["first"] / median["git"], "x git", 3)
    project.forget()
    for _ in range(200):
        project.edit_call()
    show("history after 200 small edits", project.history_mb(), " MB", 3)


def measure_huge(project):
    for name in "first", "second", "third":
        elapsed = project.hook("PreToolUse", "Bash", {"command": "./generate"})
        show(f"the {name} look: time", elapsed / 1000, " s", 1)
        show(f"the {name} look: memory", project.peak_mb, " MB", 100)
        project.hook("PostToolUse", "Bash", {"command": "./generate"}, tool_response={"stdout": ""})
    gaps = (project.home / ".aftertrace/sessions/bench/events.ndjson").read_text().count('"kind":"gap"')
    print(f"  {gaps} of these 3 calls have a gap")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--files", type=int, nargs="+", default=[2500, 25_000, 250_000])
    parser.add_argument("--modules", type=int, default=100_000, help="files in node_modules, beside the first tree")
    options = parser.parse_args()
    for files in options.files:
        modules = options.modules if files == options.files[0] else 0
        print(f"{files:,} files, and {modules:,} in node_modules", flush=True)
        with tempfile.TemporaryDirectory() as home:
            project = Project(Path(home), files, modules)
            if files > 100_000:
                measure_huge(project)
            else:
                measure(project, options.runs, 0.8 if files >= 25_000 else 1)


if __name__ == "__main__":
    main()
