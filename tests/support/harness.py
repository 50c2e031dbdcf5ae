"""Drives the built programs as a user would, in a scratch HOME."""

import ctypes
import fcntl
import json
import os
import re
import secrets
import shlex
import shutil
import string
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("AFTERTRACE_BIN", ROOT / "build" / "bin"))
AFTERTRACE = BIN / "aftertrace"
RIG = ROOT / "tests" / "rig"
CURRENT_VERSION, OLDER_VERSIONS = "2.1.358", ("2.1.100", "2.0.77")
SETUP = f"{shlex.quote(str(AFTERTRACE))} setup --write"
SANITIZED = bool(os.environ.get("AFTERTRACE_SANITIZED"))
needs_recorder = pytest.mark.skipif(not (BIN / "aftertrace-recorder").exists(), reason="built without the recorder")


def random_text(length, alphabet=string.ascii_letters + string.digits):
    return "".join(secrets.choice(alphabet) for _ in range(length))


def github_token():
    return "ghp" + "_" + random_text(36)


def unpacked_frames(data):
    """The content of each zstd frame in the data, but for those that are differences from another."""
    zstd = ctypes.CDLL("libzstd.so.1")
    for name in "findFrameCompressedSize", "getFrameContentSize", "decompress":
        getattr(zstd, f"ZSTD_{name}").restype = ctypes.c_ssize_t
    address = ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value
    for magic in re.finditer(re.escape(b"\x28\xb5\x2f\xfd"), data):
        frame = ctypes.c_void_p(address + magic.start())
        length = zstd.ZSTD_findFrameCompressedSize(frame, ctypes.c_size_t(len(data) - magic.start()))
        size = zstd.ZSTD_getFrameContentSize(frame, ctypes.c_size_t(length)) if length > 0 else 0
        if 0 < size < 1 << 30:
            text = ctypes.create_string_buffer(size)
            if zstd.ZSTD_decompress(text, ctypes.c_size_t(size), frame, ctypes.c_size_t(length)) == size:
                yield text.raw


def require(available, what):
    """Skips, with the reason, where something is missing. CI must have everything."""
    if not available:
        if os.environ.get("CI"):
            pytest.fail(f"CI needs {what}")
        pytest.skip(f"SKIPPED because this machine lacks {what}")


@cache
def has_namespaces():
    probe = ["bwrap", "--unshare-net", "--dev-bind", "/", "/", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(probe, capture_output=True).returncode == 0


def install_claude(version):
    """The folder of that version's `claude`. Parallel tests take turns, so none sees half an installation."""
    require(shutil.which("npm"), "npm, which installs Claude Code")
    sys.path.insert(0, str(RIG))
    import claude_rig

    with open(Path(tempfile.gettempdir(), f"aftertrace-rig-{os.getuid()}.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return claude_rig.install_claude(version)


class Home:
    def __init__(self, path):
        self.path = Path(path).resolve()
        self.store = self.path / ".aftertrace"
        self.project = self.path / "shop"
        (self.path / "tmp").mkdir(parents=True, exist_ok=True)
        self.env = {"HOME": str(self.path), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC",
                    "TMPDIR": str(self.path / "tmp")}

    def write(self, relative, content):
        path = self.path / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def configure(self, content, name="config.toml"):
        return self.write(f".config/aftertrace/{name}", content)

    def run(self, *arguments, status=0, env=None, **options):
        """Runs aftertrace and checks its exit status, unless that is None."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("cwd", self.path)
        done = subprocess.run([AFTERTRACE, *map(str, arguments)], env={**self.env, **(env or {})},
                              capture_output=True, text=True, timeout=300, **options)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def feed(self, payload, *arguments, env=None, **options):
        """Gives the hook a payload, as bytes or as JSON, checks that it kept quiet, and returns its stdout."""
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        done = subprocess.run([AFTERTRACE, "hook", *arguments], input=data, env={**self.env, **(env or {})},
                              capture_output=True, timeout=300, **options)
        assert (done.returncode, done.stderr) == (0, b"")
        assert "--guard" in arguments or done.stdout == b""
        return done.stdout.decode()

    def payload(self, event, session="s1", **fields):
        return {"session_id": session, "cwd": str(self.project), "hook_event_name": event, **fields}

    def event(self, event, session="s1", **fields):
        self.feed(self.payload(event, session, **fields))

    def call(self, tool, tool_input, output="", error=None, session="s1", **fields):
        """Records a whole tool call, and returns its id."""
        fields = {"tool_name": tool, "tool_input": tool_input, "tool_use_id": f"toolu_{random_text(12)}", **fields}
        self.event("PreToolUse", session, **fields)
        if error is None:
            self.event("PostToolUse", session, tool_response=output, **fields)
        else:
            self.event("PostToolUseFailure", session, error=error, **fields)
        return fields["tool_use_id"]

    def bash(self, command, stdout="", **options):
        return self.call("Bash", {"command": command}, {"stdout": stdout, "stderr": ""}, **options)

    def log(self, session="s1"):
        return self.store / "sessions" / session / "events.ndjson"

    def records(self, session="s1"):
        return [json.loads(line) for line in self.log(session).read_bytes().splitlines()]

    def stored_bytes(self):
        """The name and content of every file in the store, with what is compressed in them unpacked."""
        paths = self.store.rglob("*")
        stored = b"\n".join(bytes(path) + (path.read_bytes() if path.is_file() else b"") for path in paths)
        return b"\n".join([stored, *unpacked_frames(stored)])

    def rig_command(self, scenario, before=SETUP, version=CURRENT_VERSION, seed=1, wrap=""):
        """`scenario` is the name of one in the rig, or a dict."""
        require(has_namespaces(), "bubblewrap with user namespaces")
        install_claude(version)
        named = isinstance(scenario, str)
        path = RIG / "scenarios" / f"{scenario}.json" if named else self.write("scenario.json", json.dumps(scenario))
        return [sys.executable, RIG / "claude_rig.py", path, "--home", self.path, "--before", before, "--wrap", wrap,
                "--claude-version", version, "--seed", str(seed), "--timeout", "300"]

    def rig(self, scenario, **options):
        """Runs the real Claude Code through a scenario, and returns the rig's truth.json."""
        done = subprocess.run(self.rig_command(scenario, **options), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads((self.path / "truth.json").read_text())
