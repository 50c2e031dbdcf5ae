#!/usr/bin/python3
"""How recording and reading grow with the work: each row is measured at one size and at ten times it.

    AFTERTRACE_BIN=build/bin tests/bench/growth_bench.py

Exits 1 if ten times the work costs more than twenty times as much.
"""

import resource
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from harness import Home  # noqa: E402
from transcripts import Transcript  # noqa: E402

LIMIT = 20


def cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(work):
    before = cpu_seconds()
    work()
    return cpu_seconds() - before


def a_subagent_each_turn(home, turns):
    main, spent = Transcript(home), 0
    for index in range(turns):
        main.prompt(f"step {index}").response(output_tokens=10).save()
        agent = Transcript(home, start=main.clock, file=f"s1/subagents/agent-a{index:016x}")
        agent.prompt("look").response(output_tokens=10).save()
        spent += timed(lambda: home.event("Stop", transcript_path=str(main.path)))
    return {"log, MB": home.log().stat().st_size / 1e6, "all Stop hooks, s": spent}


def forks_of_one_session(home, forks):
    first = Transcript(home, "base").prompt("prepare")
    for index in range(100):
        first.call(f"cat f{index}.c", "line\n" * 50)
    first.save()
    for index in range(forks):
        first.fork(f"fork{index}", marked=False).prompt("go").call("ls").save()
    return {"import, s": timed(lambda: home.run("import")), "search, s": timed(lambda: home.run("search", "ls"))}


def short_sessions(home, sessions):
    for index in range(sessions):
        Transcript(home, f"s{index}").prompt("hello").call("ls").save()
    return {"import, s": timed(lambda: home.run("import")),
            "prune, s": timed(lambda: home.run("prune", "--older-than", "1s", "--yes"))}


def main():
    worst = 0
    for case, size in ((a_subagent_each_turn, 40), (forks_of_one_session, 10), (short_sessions, 300)):
        runs = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(case(Home(folder), count))
        for name, small in runs[0].items():
            ratio = runs[1][name] / small
            worst = max(worst, ratio)
            print(f"{case.__name__:22} {name:18} {small:8.3f} {runs[1][name]:8.3f} {ratio:5.1f}x")
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main()
