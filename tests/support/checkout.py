"""A real git repository in a scratch HOME, in which commands really run between their two hooks."""

import itertools
import json
import os
import stat
import subprocess
from pathlib import Path


class Checkout:
    def __init__(self, home, files, git=True):
        self.home, self.path, self.ids = home, home.project, itertools.count(1)
        self.path.mkdir(exist_ok=True)
        for name, content in files.items():
            self.write(name, content)
        if git:
            home.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
            self.person("git init -q && git add -A && git commit -q --allow-empty -m start")

    def write(self, name, content):
        return self.home.write(self.path / name, content)

    def text(self, name):
        return (self.path / name).read_bytes().decode()

    def shell(self, command, **options):
        return subprocess.run(["bash", "-c", command], cwd=self.path, env=self.home.env, text=True, errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)

    def person(self, command, **options):
        """No hook sees it."""
        done = self.shell(command, **options)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def begin(self, tool, tool_input, session="s1"):
        """The hook before a call. Returns what finish() takes."""
        call = {"session": session, "tool_name": tool, "tool_input": tool_input,
                "tool_use_id": f"toolu_{next(self.ids):04}"}
        self.home.event("PreToolUse", **call)
        return call

    def finish(self, call, **response):
        self.home.event("PostToolUse", tool_response={"stdout": "", "stderr": "", **response}, **call)
        return call["tool_use_id"]

    def agent(self, command, session="s1"):
        """Runs a shell call, and returns its id."""
        call = self.begin("Bash", {"command": command}, session)
        done = self.shell(command)
        if done.returncode == 0:
            return self.finish(call)
        self.home.event("PostToolUseFailure", error=f"Exit code {done.returncode}", **call)
        return call["tool_use_id"]

    def agent_writes(self, name, content, session="s1"):
        call = self.begin("Write", {"file_path": str(self.path / name), "content": content}, session)
        self.write(name, content)
        return self.finish(call)

    def undo(self, *arguments):
        """The exit status, and each file's result by its path in the project."""
        done = self.home.run("undo", *arguments, "--yes", "--json", cwd=self.path, status=None)
        assert done.stdout, done.stderr
        self.rows = {os.path.relpath(row["path"], self.path): row for row in json.loads(done.stdout)}
        return done.returncode, {name: row["result"] for name, row in self.rows.items()}

    def diff(self, *arguments):
        rows = self.home.json("diff", *arguments, cwd=self.path)
        return {os.path.relpath(row["path"], self.path): row for row in rows}

    def blame(self, name):
        return [(row["text"], row["session"]) for row in self.home.json("blame", self.path / name)]

    def touches(self, session="s1"):
        """(path, action, evidence) of what the session changed."""
        rows = self.home.json("file", "*", "--changes", "--session", session)
        return sorted((os.path.relpath(row["path"], self.path), row["action"], row["evidence"]) for row in rows)

    def state(self):
        return tree_state(self.path)

    def blobs(self):
        return sorted((self.home.store / "history" / "blobs").iterdir())


def tree_state(top):
    """Every path outside .git, with its mode and its bytes or target."""
    state = {}
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(folder, name) for name in folders + files):
            mode = path.lstat().st_mode
            content = os.readlink(path) if stat.S_ISLNK(mode) else stat.S_ISREG(mode) and path.read_bytes()
            state[str(path.relative_to(top))] = (mode, content)
    return state


def numbered(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(1, count + 1))
