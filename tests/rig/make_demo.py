#!/usr/bin/python3
"""Remakes the bundled example from the real Claude Code: make_demo.py > resources/demo.ndjson

It runs scenarios/example_afternoon.json. Each line that it prints has `at`, in milliseconds after midnight, and is
one of: a hook payload; a transcript line, cut down to what aftertrace reads; or what became of a file in the project.
The rig answers at once, so the pace of a real model and real tools is put in here.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

RIG = Path(__file__).resolve().parent
SCENARIO = RIG / "scenarios" / "example_afternoon.json"
KEPT = ("type uuid parentUuid timestamp cwd isSidechain agentId message permissionDecision toolDenialKind "
        "sandboxed").split()
UNUSED = ("agent_transcript_path", "context_window", "effort", "permission_suggestions", "duration_ms")
MILLIS_TO_FIRST_WORD, MILLIS_A_CHARACTER, MILLIS_AN_EVENT = 9000, 45, 150
MILLIS_BY_WORD = {"test": 4000, "curl": 1100, "mcp__": 5000}


def run_rig(home):
    """Keeps a copy of the project as it is after each call, in trees/ under the call's id."""
    copy = 'cp -a "$HOME/shop" "$HOME/trees/$(grep -o "toolu_[0-9a-z]*" | tail -1)"'
    hooks = {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": copy}]}]}}
    before = f"mkdir -p ~/trees ~/.claude && echo {shlex.quote(json.dumps(hooks))} > ~/.claude/settings.json"
    subprocess.run([RIG / "claude_rig.py", SCENARIO, "--home", home, "--before", before], check=True,
                   stdout=sys.stderr)


def cut_down(line):
    kept = {key: line[key] for key in KEPT if key in line}
    kept["timestamp"] = "<<NOW>>"
    kept["message"] = {key: value for key, value in line["message"].items()
                       if key in ("id", "model", "content", "usage", "stop_reason")}
    if "usage" in kept["message"]:
        kept["message"]["usage"] = {key: value for key, value in line["message"]["usage"].items()
                                    if key.endswith("_tokens") or key == "cache_creation"}
    if line["type"] == "user" and isinstance(kept["message"]["content"], list):
        for block in kept["message"]["content"]:
            block["content"] = block["content"].split("\n\n")[0] if block.get("is_error") else ""
    return kept


def transcript_steps(path, folder):
    lines = [line for line in map(json.loads, path.read_text().splitlines()) if line["type"] in ("user", "assistant")]
    kept = [cut_down(line) for line in lines]
    for earlier, line in zip([{}, *kept], kept):
        line["parentUuid"] = earlier.get("uuid")
    return [{"file": str(path.relative_to(folder)), "line": line} for line in kept]


def transcripts(main):
    """The useful lines of each of a session's files, by agent id."""
    paths = {None: main, **{path.stem[6:]: path for path in main.with_suffix("").glob("subagents/agent-*.jsonl")}}
    return {agent: transcript_steps(path, main.parent) for agent, path in paths.items()}


def lines_due(lines, payload):
    """How many of the waiting transcript lines Claude Code had written by the time of this event."""
    if payload["hook_event_name"] in ("Stop", "SubagentStop"):
        return next(n for n, step in enumerate(lines, 1) if step["line"]["message"].get("stop_reason") == "end_turn")
    ids = [call.get("tool_use_id") for call in payload.get("tool_calls", [payload])]
    kind = "user" if payload["hook_event_name"] == "PostToolBatch" else "assistant"
    return max((n for n, step in enumerate(lines, 1) if step["line"]["type"] == kind
                and any(call and call in json.dumps(step) for call in ids)), default=0)


def writing_time(line):
    if line["type"] != "assistant":
        return 0
    block = line["message"]["content"][0]
    if block["type"] == "text":
        return MILLIS_TO_FIRST_WORD + MILLIS_A_CHARACTER * len(block["text"])
    return MILLIS_A_CHARACTER * len(json.dumps(block["input"]))


def running_time(payload):
    call = payload["tool_name"] + payload["tool_input"].get("command", "")
    return next((millis for word, millis in MILLIS_BY_WORD.items() if word in call), 600)


def file_steps(files, tree):
    """What differs in a copy of the project, which `files` then takes on. A null content deletes."""
    found = {str(path.relative_to(tree)): path.read_text() for path in tree.rglob("*")
             if path.is_file() and ".claude" not in path.relative_to(tree).parts}
    steps = [{"path": name, "content": found.get(name)} for name in sorted({*files, *found})
             if files.get(name) != found.get(name)]
    files.clear()
    files.update(found)
    return steps


def start_of(session):
    hours, minutes = session["starts"].split(":")
    return (int(hours) * 60 + int(minutes)) * 60_000


def steps_of(home, scenario, files):
    starts = map(start_of, scenario["sessions"])
    waiting, at = {}, 0
    for payload in map(json.loads, (home / "payloads.ndjson").read_text().splitlines()):
        event, session = payload["hook_event_name"], payload["session_id"]
        if session not in waiting:
            waiting[session] = transcripts(Path(payload["transcript_path"]))
        at = next(starts) if event == "SessionStart" else at + MILLIS_AN_EVENT
        lines = waiting[session][payload.get("agent_id")]
        for _ in range(lines_due(lines, payload)):
            at += writing_time(lines[0]["line"])
            yield {"at": at, **lines.pop(0)}
        if event.startswith("PostToolUse"):
            at += running_time(payload)
        if event == "PostToolUse":
            yield from ({"at": at, **step} for step in file_steps(files, home / "trees" / payload["tool_use_id"]))
        for call in payload.get("tool_calls", []):
            if not isinstance(call["tool_response"], str):
                call["tool_response"] = ""
        payload["transcript_path"] = f"<<TRANSCRIPTS>>/{session}.jsonl"
        yield {"at": at, "hook": {key: value for key, value in payload.items() if key not in UNUSED}}


def print_script(home):
    secrets = json.loads((home / "truth.json").read_text())["secrets"]
    text = SCENARIO.read_text()
    for name, value in secrets.items():
        text = text.replace(f"<<{name}>>", value)
    scenario = json.loads(text)
    first = [{"at": 0, "path": name, "content": content} for name, content in scenario["files"].items()]
    for step in [*first, *steps_of(home, scenario, dict(scenario["files"]))]:
        line = json.dumps(step, separators=(",", ":")).replace(str(home), "<<HOME>>")
        for name, value in secrets.items():
            line = line.replace(value, f"<<{name}>>")
        print(line)


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        run_rig(home)
        print_script(home)


if __name__ == "__main__":
    main()
