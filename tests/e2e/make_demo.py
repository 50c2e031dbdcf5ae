#!/usr/bin/python3
"""Remakes resources/demo.ndjson from a rig run of bad_afternoon.json: make_demo.py RIG_HOME > resources/demo.ndjson

Each line is a hook payload, or a transcript line cut down to what aftertrace reads. The rig runs its sessions one after
another; here they overlap, as they would for someone with three terminals.
"""

import json
import sys
from pathlib import Path

KEPT = ("type uuid timestamp cwd isSidechain agentId message modelUsage permissionDecision toolDenialKind "
        "sandboxed").split()
STAGGER = (0, 5.3, 14.6)


def cut_down(line):
    kept = {key: line[key] for key in KEPT if key in line}
    if "timestamp" in kept:
        kept["timestamp"] = "<<NOW>>"
    if "message" in kept:
        kept["message"] = {key: value for key, value in line["message"].items()
                           if key in ("id", "model", "content", "usage")}
    if line["type"] == "user" and isinstance(kept["message"]["content"], list):
        for block in kept["message"]["content"]:
            block["content"] = block["content"].split("\n\n")[0] if block.get("is_error") else ""
    return kept


def transcripts(main):
    """The useful lines of each of a session's files, by agent id."""
    paths = {None: main, **{path.stem[6:]: path for path in main.with_suffix("").glob("subagents/agent-*.jsonl")}}
    return {agent: [{"file": str(path.relative_to(main.parent)), "line": cut_down(line)}
                    for line in map(json.loads, path.read_text().splitlines())
                    if line["type"] in ("user", "assistant", "cost-state")] for agent, path in paths.items()}


def steps_of(payloads):
    waiting = transcripts(Path(payloads[0]["transcript_path"]))
    for payload in payloads:
        lines, event = waiting[payload.get("agent_id")], payload["hook_event_name"]
        ids = [call.get("tool_use_id") for call in payload.get("tool_calls", [payload])]
        kind = "user" if event == "PostToolBatch" else "assistant"
        due = [n for n, step in enumerate(lines, 1) if step["line"]["type"] == kind
               and any(call and call in json.dumps(step) for call in ids)]
        count = len(lines) if event in ("Stop", "SubagentStop") else max(due, default=0)
        before, lines[:] = lines[:count], lines[count:]
        for key in ("agent_transcript_path", "context_window", "effort", "permission_suggestions"):
            payload.pop(key, None)
        for call in payload.get("tool_calls", []):
            if not isinstance(call["tool_response"], str):
                call["tool_response"] = ""
        payload["transcript_path"] = f"<<TRANSCRIPTS>>/{payload['session_id']}.jsonl"
        yield [*before, {"hook": payload}]


def main():
    home = Path(sys.argv[1]).resolve()
    truth = json.loads((home / "truth.json").read_text())
    payloads = [json.loads(line) for line in (home / "payloads.ndjson").read_text().splitlines()]
    timed = [(offset + n, steps) for offset, result in zip(STAGGER, truth["results"])
             for n, steps in enumerate(steps_of([p for p in payloads if p["session_id"] == result["session_id"]]))]
    for _, steps in sorted(timed, key=lambda pair: pair[0]):
        for step in steps:
            text = json.dumps(step, separators=(",", ":")).replace(str(home), "/home/dev")
            for name, value in truth["secrets"].items():
                text = text.replace(value, f"<<{name}>>")
            print(text)


if __name__ == "__main__":
    main()
