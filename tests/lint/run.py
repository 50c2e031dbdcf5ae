#!/usr/bin/python3
"""Checks the given files, or all of them: format, clang-tidy, script linters, and what each folder may use.

Needs the build that tests/run.sh makes.
"""

import os
import subprocess
import sys

import layers
import tidy
from layers import ROOT

BUILD = ROOT / ("build-ci" if os.environ.get("CI") else "build")


def passes(command: list[str], files: list[str]) -> bool:
    if not files:
        return True
    done = subprocess.run([*command, *files], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def keeps_to_layers(files: list[str]) -> bool:
    faults = [fault for file in files for fault in layers.faults_in(file)]
    for fault in faults:
        print(f"{fault}; see docs/architecture.md")
    return not faults


def main() -> int:
    listed = subprocess.run(["git", "ls-files", "-co", "--exclude-standard", *sys.argv[1:]], cwd=ROOT, check=True,
                            capture_output=True, text=True).stdout.splitlines()

    def ending(*endings: str) -> list[str]:
        return [file for file in listed if file.endswith(endings) and (ROOT / file).exists()]

    scripts = [file for file in ending(".py") if "/test_" not in file]
    typed = [file for file in scripts if file.startswith("tests/lint/") or not file.startswith("tests/")]
    results = [
        passes(["clang-format", "--dry-run", "--Werror"], ending(".cpp", ".h")),
        keeps_to_layers(ending(".cpp", ".h")),
        passes(["shellcheck", "-x"], ending(".sh", ".ci/run")),
        passes([sys.executable, "-m", "flake8"], ending(".py")),
        passes([sys.executable, "-m", "mypy", "--strict"], typed),
        tidy.check(ending(".cpp"), BUILD),
    ]
    print("lint: clean" if all(results) else "lint: FAILED")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
