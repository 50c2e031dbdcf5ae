"""Held calls, and a signer with real user ids, for the tests of the guard and the evidence."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from harness import AFTERTRACE, BIN, Home, random_text, require

UNSANDBOXED = {"command": "make deploy", "dangerouslyDisableSandbox": True}
AGENT, APPROVER, SIGNER, STRANGER = 61001, 61002, 61003, 61004


def wait_for(probe, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def pre_tool_use(home, tool_input, tool="Bash", session="s1", call=None):
    return home.payload("PreToolUse", session, tool_name=tool, tool_input=tool_input,
                        tool_use_id=call or f"toolu_{random_text(12)}")


def reason_of(stdout):
    """Why the hook denied the call, or None if it kept quiet."""
    if not stdout:
        return None
    output = json.loads(stdout)["hookSpecificOutput"]
    assert (output["hookEventName"], output["permissionDecision"]) == ("PreToolUse", "deny")
    return output["permissionDecisionReason"]


def judge(home, tool_input, tool="Bash", **options):
    return reason_of(home.feed(pre_tool_use(home, tool_input, tool), "--guard", "PreToolUse", **options))


class Hold:
    """A hook that is waiting for an answer."""

    def __init__(self, home, tool_input=UNSANDBOXED, env=None, **fields):
        payload = pre_tool_use(home, tool_input, **fields)
        self.call = payload["tool_use_id"]
        with tempfile.TemporaryFile() as stdin:
            stdin.write(json.dumps(payload).encode())
            stdin.seek(0)
            self.hook = subprocess.Popen([AFTERTRACE, "hook", "--guard", "PreToolUse"], stdin=stdin, text=True,
                                         stdout=subprocess.PIPE, env={**home.env, **(env or {})},
                                         **getattr(home, "identity", {}))
        self.shown = wait_for(lambda: self.find(home))
        self.id = self.shown["id"]

    def find(self, home):
        assert self.hook.poll() is None, f"the call was not held: {self.hook.stdout.read()}"
        return next((held for held in home.json("approvals", "list") if held["call"] == self.call), None)

    def reason(self):
        stdout, _ = self.hook.communicate(timeout=120)
        assert self.hook.returncode == 0
        return reason_of(stdout)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hook.kill()
        self.hook.wait()


def record_turn(home, session="s1", calls=3):
    home.event("UserPromptSubmit", session, prompt="tidy the shop")
    for number in range(calls):
        home.bash(f"echo step{number}", f"step{number}", session=session)
    home.event("Stop", session)


def record_approval(home, approver, session="s1"):
    with Hold(home, session=session) as hold:
        approver.run("approvals", "approve", hold.id)
        assert hold.reason() is None
    return hold


def decisions(home, session="s1"):
    return [record for record in home.records(session) if record["kind"] == "decision"]


def kinds(observations):
    return [observation["kind"] for observation in observations]


def as_user(uid):
    return {"user": uid, "group": uid, "extra_groups": []}


class UserHome(Home):
    """A home whose commands run as another user."""

    def __init__(self, machine, uid):
        super().__init__(machine.path / str(uid))
        self.uid = uid
        self.identity = {**as_user(uid), "executable": machine.path / "aftertrace"}
        self.client_settings = machine.settings.read_text().split("[service]")[0]
        self.furnish()

    def furnish(self):
        (self.path / "tmp").mkdir(parents=True, exist_ok=True)
        self.configure(self.client_settings)
        for path in [self.path, *self.path.rglob("*")]:
            os.chown(path, self.uid, self.uid)

    def run(self, *arguments, **options):
        return super().run(*arguments, **self.identity, **options)

    def feed(self, payload, *arguments, **options):
        return super().feed(payload, *arguments, **self.identity, **options)


class Machine:
    """System mode in a scratch folder. The user ids are in no user database."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.chmod(0o755)
        # The build folder may be closed to other users.
        for program in ("aftertrace", "aftertrace-signer"):
            shutil.copy(BIN / program, self.path)
        folder = self.path / "signer"
        folder.mkdir()
        folder.chmod(0o755)
        os.chown(folder, SIGNER, SIGNER)
        self.socket, self.state, self.settings = folder / "socket", folder / "state", self.path / "signer.toml"
        # The agent's user is among the approvers, to show that even then it cannot answer its own calls.
        self.settings.write_text(self.signer(SIGNER, "init", "--approver", APPROVER, "--approver", AGENT,
                                             "--state", self.state, "--socket", self.socket).stdout)
        self.settings.chmod(0o644)
        self.agent, self.approver = UserHome(self, AGENT), UserHome(self, APPROVER)
        self.process = None

    def signer_command(self, action, *arguments):
        config = [] if action == "init" else ["--config", self.settings]
        return [self.path / "aftertrace-signer", action, *map(str, arguments), *config]

    def signer(self, uid, *arguments, status=0):
        done = subprocess.run(self.signer_command(*arguments), capture_output=True, text=True, timeout=120,
                              cwd=self.path, **as_user(uid))
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def start(self):
        self.process = subprocess.Popen(self.signer_command("serve"), cwd=self.path, **as_user(SIGNER))
        wait_for(self.listens)

    def listens(self):
        assert self.process.poll() is None
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.socket)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()

    def connect(self, uid):
        client = socket.socket(socket.AF_UNIX)
        os.seteuid(uid)
        try:
            client.connect(str(self.socket))
        finally:
            os.seteuid(0)
        client.settimeout(60)
        return client

    def ask(self, uid, op, **fields):
        with self.connect(uid) as client:
            client.sendall(json.dumps({"v": 1, "op": op, **fields}).encode() + b"\n")
            return json.loads(client.makefile().readline())

    def copy_of(self, session="s1"):
        return self.state / "users" / str(AGENT) / "sessions" / session / "events.ndjson"


@contextmanager
def running_machine():
    require(os.geteuid() == 0, "root, since system mode is tested with real user ids")
    with tempfile.TemporaryDirectory(prefix="signer-") as path:
        machine = Machine(path)
        machine.start()
        try:
            yield machine
        finally:
            machine.stop()
