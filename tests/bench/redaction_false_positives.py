#!/usr/bin/python3
"""Counts the lines of real source that the hook changes. Every change counts as a false positive.

usage: redaction_false_positives.py [--show] [FOLDER...]     (default: /usr/include and Python's library)
"""

import argparse
import json
import sys
import sysconfig
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

from harness import Home  # noqa: E402

SUFFIXES = {".h", ".hpp", ".tcc", ".c", ".py", ".js", ".ts", ".go", ".rs", ".java", ".rb", ""}
PIECE_BYTES, PIECES_IN_RECORD = 24_000, 24  # within the size limits, so that nothing is cut


def pieces_of(folder):
    for path in sorted(Path(folder).rglob("*")):
        if path.suffix in SUFFIXES and path.is_file() and not path.is_symlink():
            data, start = path.read_bytes(), 0
            while start < len(data):
                end = data.rfind(b"\n", start, start + PIECE_BYTES) + 1 or start + PIECE_BYTES
                yield path, data[start:end].decode(errors="ignore")
                start = end


def changed_lines(home, batch):
    """One store serves the whole folder, so a value that was wrongly remembered counts wherever it recurs."""
    home.event("PostToolUse", tool_name="Probe", tool_response=[{"out": text} for _, text in batch])
    stored = json.loads(home.log().read_bytes().splitlines()[-1])["body"]["output"]
    home.log().unlink()
    for (path, text), item in zip(batch, stored, strict=True):
        if item["out"] != text:
            kept = set(item["out"].split("\n"))
            yield from (f"{path}: {line.strip()[:160]}" for line in text.split("\n") if line not in kept)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--show", action="store_true", help="print each changed line as it was")
    parser.add_argument("folders", nargs="*", default=["/usr/include", sysconfig.get_path("stdlib")])
    arguments = parser.parse_args()
    for folder in arguments.folders:
        pieces = list(pieces_of(folder))
        with tempfile.TemporaryDirectory() as scratch:
            home = Home(scratch)
            changed = [line for start in range(0, len(pieces), PIECES_IN_RECORD)
                       for line in changed_lines(home, pieces[start:start + PIECES_IN_RECORD])]
        if arguments.show:
            print(*changed, sep="\n")
        lines = sum(text.count("\n") for _, text in pieces)
        print(f"{folder}: {len(changed)} of {lines:,} lines changed, in {len({path for path, _ in pieces}):,} files")


if __name__ == "__main__":
    main()
