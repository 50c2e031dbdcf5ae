#!/usr/bin/python3
"""hook_order.py PROGRAM LINK_MAP OUTPUT: writes the linker script that puts the code of the usual hooks in one place.

It runs them under valgrind, and looks up each instruction's section in the map.
"""

import bisect
import json
import re
import secrets
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

HEADING = """/* Made by the target update-hook-order. A hook spends most of its time mapping this program's pages,
   so the code that it runs lies together. A line that no longer matches costs only speed. */
"""
MAX_NAME = 90
TEXT = "".join(f"int value_{number} = compute(items[{number}]); // see \"notes.md\"\n" for number in range(100))


def hooks(project):
    """Each hook's options and payload, the commonest first. Between a call and its result, the file changes."""
    edited = str(project / "main.c")
    grep = {"command": "cd src && grep -n total cart.py | head -20"}
    edit = {"file_path": edited, "old_string": "value_1 ", "new_string": "value_one "}
    calls = [("claude-code", "Bash", grep, {"stdout": TEXT}),
             ("codex", "Bash", grep, TEXT),
             ("gemini-cli", "run_shell_command", grep, {"llmContent": TEXT}),
             ("claude-code", "Read", {"file_path": edited}, {"file": {"content": TEXT}}),
             ("claude-code", "Edit", edit, {"originalFile": TEXT}),
             ("claude-code", "Bash", {"command": "./generate"}, {"stdout": ""}),
             ("claude-code", "Bash", grep, {"stdout": f"{TEXT}GITHUB_TOKEN=ghp_{secrets.token_hex(18)}"})]
    for number, (guard, (client, tool, tool_input, response)) in enumerate(product([[], ["--guard"]], calls)):
        before, after = ("BeforeTool", "AfterTool") if client == "gemini-cli" else ("PreToolUse", "PostToolUse")
        call = {"session_id": client, "cwd": str(project), "transcript_path": str(project / "none.jsonl"),
                "tool_name": tool, "tool_input": tool_input, "tool_use_id": f"call_{number}"}
        options = [] if client == "claude-code" else [f"--client={client}"]
        yield [*options, *guard], {**call, "hook_event_name": before}
        with open(edited, "a") as file:
            file.write(TEXT)
        yield options, {**call, "hook_event_name": after, "tool_response": response}


def addresses_run(program, home):
    """For each hook, the addresses of its instructions. The first round only fills the store."""
    project, profile = home / "project", home / "profile"
    subprocess.run(["git", "init", "-q", str(project)], check=True)
    key = secrets.token_hex(20)
    valgrind = ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--compress-pos=no",
                f"--callgrind-out-file={profile}"]
    for launcher in [], valgrind:
        for options, payload in hooks(project):
            subprocess.run([*launcher, program, "hook", *options], input=json.dumps(payload), text=True, check=True,
                           env={"HOME": str(home), "PATH": "/usr/bin:/bin", "SERVICE_API_KEY": key})
            if launcher:
                yield {int(address, 16) for address in re.findall(r"^0x(\w+) ", profile.read_text(), re.M)}


def sections_in(link_map):
    """Start, end, name and file of each section of code, by address."""
    found = re.findall(r"^ (\.text\S*)\s+0x(\w+)\s+0x(\w+) (\S+)$", link_map.partition("\nLinker script")[2], re.M)
    return sorted((int(start, 16), int(start, 16) + int(size, 16), name, file) for name, start, size, file in found)


def pattern_for(name, file):
    if name.count(".") < 2 or name in (".text.startup", ".text.unlikely", ".text.avx", ".text.evex"):
        # The C library picks among its string functions by the processor, so all of a function's forms go in.
        member = re.search(r"/(lib\w+)[^/]*\.a\((\w+)(.*)\)$", file)
        if not member or "aftertrace" in member[1]:
            return None
        return f"*/{member[1]}.a:{member[2]}{member[3] if member[3] == '.o' else '-*'}(.text .text.*)"
    # The compiler's suffixes, such as .isra.0, come and go.
    return f"*({re.sub(r'[.](isra|constprop|part)[.].*', '', name)[:MAX_NAME]}*)"


def main():
    program, link_map, output = sys.argv[1:]
    sections = sections_in(Path(link_map).read_text())
    starts = [section[0] for section in sections]
    patterns = {}
    with tempfile.TemporaryDirectory() as home:
        for addresses in addresses_run(program, Path(home)):
            nearest = {(bisect.bisect(starts, address) - 1, address) for address in addresses}
            used = {pattern_for(*sections[index][2:]) for index, address in nearest if address < sections[index][1]}
            patterns.update(dict.fromkeys(sorted(filter(None, used))))
    lines = "".join(f"{pattern}\n" for pattern in patterns)
    Path(output).write_text(f"{HEADING}SECTIONS {{ .text.hook : {{\n{lines}}} }} INSERT BEFORE .text;\n")


if __name__ == "__main__":
    main()
