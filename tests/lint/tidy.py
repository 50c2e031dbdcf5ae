"""clang-tidy on the units that the build compiles, each of which holds a whole folder.

A unit that passed is skipped until a file of ours in it, or the configuration, changes.
"""

import hashlib
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from layers import ROOT, includes

PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "aftertrace-lint"
INCLUDE_ROOTS = [ROOT / name for name in ("shared", "capture", "viewer", "tests")]


def add_own_files(path: Path, found: set[Path]) -> set[Path]:
    for name in includes(path):
        for folder in [path.parent, *INCLUDE_ROOTS]:
            if (file := folder / name).is_file() and file not in found:
                found.add(file)
                add_own_files(file, found)
    return found


def own_files(unit: Path, build: Path) -> list[Path]:
    return sorted(file for file in add_own_files(unit, {unit}) if not file.is_relative_to(build))


def findings_in(unit: Path, *flags: str) -> str:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", "--extra-arg=-w", str(unit), *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return "" if done.returncode == 0 else done.stdout + done.stderr


def check_unit(unit: Path, build: Path) -> bool:
    inputs = [ROOT / ".clang-tidy", *own_files(unit, build)]
    passed = PASSES / hashlib.sha256(b"\0".join(path.read_bytes() for path in inputs)).hexdigest()
    if passed.exists():
        return True
    if findings := findings_in(unit, "-p", str(build)):
        print(findings, end="", flush=True)
        return False
    passed.touch()
    return True


def check(files: list[str], build: Path) -> bool:
    PASSES.mkdir(parents=True, exist_ok=True)
    wanted = {ROOT / file for file in files}
    compiled = {Path(entry["file"]) for entry in json.loads((build / "compile_commands.json").read_text())}
    # What moc writes is there only once its target is built.
    units = {unit: own for unit in filter(Path.exists, compiled) if wanted.intersection(own := own_files(unit, build))}
    missed = wanted.difference(*units.values())
    for file in sorted(missed):
        print(f"{file}: is in no unit of the build")
    # The largest go first, so that no core is left alone with one at the end.
    order = sorted(units, key=lambda unit: -sum(file.stat().st_size for file in units[unit]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all([*pool.map(lambda unit: check_unit(unit, build), order), not missed])
