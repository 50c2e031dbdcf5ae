#!/usr/bin/python3
"""What `aftertrace run` costs, storage included, as ratios to the untraced command and to strace."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(os.environ.get("AFTERTRACE_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))
RUN = [str(BIN / "aftertrace"), "run", "-o", "events.txt", "--"]
STRACE = ["strace", "-f", "--seccomp-bpf", "-e", "trace=%file,%process,%network", "-o", "strace.txt"]

# The command, and the most that it may cost.
WORKLOADS = {
    "compile": (["g++", "-O2", "-c", "main.cpp"], 1.2),
    "500 execs": (["sh", "-c", "for n in $(seq 500); do /bin/true; done"], 1.4),
    "grep -r": (["grep", "-r", "no such text", "/usr/include"], 4.5),
    "git status": (["git", "-C", "repo", "status", "--short"], None),
}

SOURCE = """#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>
int main() {
    std::map<std::string, std::vector<int>> table{{"a", {2, 1}}};
    std::sort(table["a"].begin(), table["a"].end());
    std::cout << table["a"][0];
}
"""

# Every name is new, so that nothing that remembers names could stay small by luck.
FLOOD = """
import os, sys
tracer = open("/proc/self/status").read().split("TracerPid:")[1].split()[0]
total = int(sys.argv[1])
for number in range(1, total + 1):
    try:
        os.open(f"/{number}" if number % 50 else f"{number}/new", os.O_RDONLY if number % 50 else os.O_CREAT)
    except OSError:
        pass
    if number % (total // 10) == 0:
        print(open(f"/proc/{tracer}/status").read().split("VmHWM:")[1].split()[0])
"""


def run(command, home):
    began = time.perf_counter()
    done = subprocess.run(command, cwd=home, env={"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - began, done.stdout


def prepare(home):
    (home / "main.cpp").write_text(SOURCE)
    for number in range(5000):
        path = home / "repo" / str(number % 250) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(str(number))
    run(["sh", "-c", "cd repo; git init; git add .; git -c user.name=b -c user.email=b@example.com commit -m b"], home)


def measure_time(home, rounds):
    print(f"{'workload':<12}{'untraced':>10}{'run':>8}{'strace':>8}{'limit':>7}")
    met = True
    for name, (command, limit) in WORKLOADS.items():
        times = [[run([*prefix, *command], home)[0] for prefix in ([], RUN, STRACE)] for _ in range(rounds + 1)][1:]
        ours, theirs = (statistics.median(row[column] / row[0] for row in times) for column in (1, 2))
        good = ours < theirs and ours <= (limit or ours)
        met = met and good
        plain = statistics.median(row[0] for row in times) * 1000
        print(f"{name:<12}{plain:>7.0f} ms{ours:>7.2f}x{theirs:>7.2f}x{limit or '-':>7}  {'ok' if good else 'MISSED'}")
    return met


def measure_memory(home, events):
    _, output = run([*RUN[:3], "/dev/null", "--", sys.executable, "-c", FLOOD, str(events)], home)
    peaks = [int(line) / 1024 for line in output.split()]
    good = peaks[-1] <= 1.25 * peaks[1]
    print(f"peak memory: {peaks[1]:.1f} MB after {events // 5:,} events, {peaks[-1]:.1f} MB after {events:,}  "
          f"{'ok' if good else 'MISSED'}")
    return good


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="of each workload; 0 leaves the timing out")
    parser.add_argument("--events", type=int, default=10_000_000,
                        help="for the memory test, each taking about 90 bytes of disk; 0 leaves it out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        fast = not options.rounds or measure_time(Path(folder), options.rounds)
        flat = not options.events or measure_memory(Path(folder), options.events)
    sys.exit(0 if fast and flat else 1)


if __name__ == "__main__":
    main()
