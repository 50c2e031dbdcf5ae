#!/usr/bin/python3
"""Checks the given files, or all of them: format, clang-tidy, script linters, and the direction of includes.

Needs a finished build/. A file that passed clang-tidy is skipped until it, a header of ours that it includes, or
the configuration changes.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "aftertrace-lint"
INCLUDE_ROOTS = [ROOT / name for name in ("shared", "capture", "viewer", "tests")]

# A folder may include only those before it.
SHARED = ("base platform json crypto shell config redact record call clients effects rules store ingest history "
          "session analysis evidence approvals library importer queries doctor report")
VIEWER = "live models pages widgets timeline panes app"
# The hook must start fast, and evidence/ is linked into it.
READERS_ONLY = {"session", "analysis", "library", "doctor", "report", "cli"}
# Each library has one door.
DOORS = {"boost/json": "shared/json/", "sodium": "shared/crypto/", "toml++": "shared/config/", "CLI/": "capture/cli/"}


@cache
def includes(path: Path) -> list[str]:
    return re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE)


def own_headers(path: Path, found: set[Path]) -> set[Path]:
    for name in includes(path):
        for folder in [path.parent, *INCLUDE_ROOTS]:
            if (header := folder / name).is_file() and header not in found:
                found.add(header)
                own_headers(header, found)
    return found


def breaks_direction(file: str, included: str) -> bool:
    top, folder = file.split("/")[:2]
    target = included.split("/")[0]
    order = {"shared": SHARED, "viewer": VIEWER}.get(top, "").split()
    return any([
        folder in order and target in order and order.index(target) > order.index(folder),
        top == "shared" and target in ("cli", "hook", *VIEWER.split()),
        file.startswith(("capture/hook/", "shared/evidence/")) and target in READERS_ONLY,
        top in ("shared", "capture") and re.match("Q[A-Zt]", included),
        top != "tests" and any(included.startswith(name) and not file.startswith(door) for name, door in DOORS.items()),
    ])


def check_includes(files: list[str]) -> bool:
    wrong = [(file, name) for file in files for name in includes(ROOT / file) if breaks_direction(file, name)]
    for file, name in wrong:
        print(f"{file}: may not include {name}; see docs/architecture.md")
    return not wrong


def passes(command: list[str], files: list[str]) -> bool:
    if not files:
        return True
    done = subprocess.run([*command, *files], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def check_tidy(file: str, compiled: set[str]) -> bool:
    inputs = [ROOT / ".clang-tidy", ROOT / file, *sorted(own_headers(ROOT / file, set()))]
    passed = PASSES / hashlib.sha256(b"\0".join(path.read_bytes() for path in inputs)).hexdigest()
    if passed.exists():
        return True
    command = ["clang-tidy", "--quiet", "--extra-arg=-w", file]
    # The fuzz targets have a build of their own.
    flags = ["-p", str(BUILD)] if str(ROOT / file) in compiled else ["--", "-std=c++20", "-Ishared", "-Itests"]
    if not passes(command, flags):
        return False
    passed.touch()
    return True


def main() -> int:
    listed = subprocess.run(["git", "ls-files", "-co", "--exclude-standard", *sys.argv[1:]], cwd=ROOT, check=True,
                            capture_output=True, text=True).stdout.splitlines()

    def ending(*endings: str) -> list[str]:
        return [file for file in listed if file.endswith(endings) and (ROOT / file).exists()]

    typed = [file for file in ending(".py") if not file.startswith("tests/") or file == "tests/lint.py"]
    results = [
        passes(["clang-format", "--dry-run", "--Werror"], ending(".cpp", ".h")),
        check_includes(ending(".cpp", ".h")),
        passes(["shellcheck", "-x"], ending(".sh", ".ci/run")),
        passes([sys.executable, "-m", "flake8"], ending(".py")),
        passes([sys.executable, "-m", "mypy", "--strict"], typed),
    ]
    PASSES.mkdir(parents=True, exist_ok=True)
    compiled = {entry["file"] for entry in json.loads((BUILD / "compile_commands.json").read_text())}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results += pool.map(lambda file: check_tidy(file, compiled), ending(".cpp"))
    print("lint: clean" if all(results) else "lint: FAILED")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
