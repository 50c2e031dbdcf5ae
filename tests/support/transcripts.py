"""Transcript lines in the shape that Claude Code writes, for cases that the rig cannot script."""

import json
import uuid
from datetime import datetime, timedelta, timezone

START = datetime(2026, 3, 1, 14, 0, tzinfo=timezone.utc)


class Transcript:
    def __init__(self, home, session="s1", start=0, file=None):
        self.home, self.session, self.clock, self.lines = home, session, start, []
        self.relative = f".claude/projects/shop/{file or session}.jsonl"
        self.path = home.path / self.relative

    def add(self, kind, **fields):
        self.clock += 1
        stamp = (START + timedelta(seconds=self.clock)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        self.lines.append({"uuid": str(uuid.uuid4()), "type": kind, "timestamp": stamp, "sessionId": self.session,
                           "cwd": str(self.home.project), **fields})
        return self

    def prompt(self, text):
        return self.add("user", message={"role": "user", "content": text})

    def response(self, model="claude-sonnet-4-6", id=None, content=(), extra=None, **usage):
        message = {"id": id or f"msg_{uuid.uuid4().hex}", "model": model, "content": list(content), "usage": usage}
        return self.add("assistant", message={**message, **(extra or {})})

    def call(self, command, output="", id=None, is_error=False, **result_fields):
        id = id or f"toolu_{uuid.uuid4().hex}"
        self.response(content=[{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}])
        block = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}
        return self.add("user", message={"role": "user", "content": [block]}, **result_fields)

    def total(self, model="claude-sonnet-4-6", **usage):
        self.lines.append({"type": "cost-state", "sessionId": self.session, "modelUsage": {model: usage}})
        return self

    def fork(self, session, marked):
        copy = Transcript(self.home, session, self.clock + 10)
        marker = {"requestSessionId": self.session} if marked else {}
        copy.lines = [{**line, "sessionId": session, **(marker if line["type"] == "assistant" else {})}
                      for line in self.lines if line["type"] != "cost-state"]
        return copy

    def save(self):
        self.home.write(self.relative, "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in self.lines))
        return self
