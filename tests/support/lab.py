"""A scratch home for `aftertrace run`, owned by an unprivileged user even when the tests run as root."""

import fcntl
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from guarding import wait_for
from harness import BIN, SANITIZED, Home, has_namespaces, require

NOBODY = 54321
PYTHON = "/usr/bin/python3"


class Lab(Home):
    def __init__(self, path, programs):
        super().__init__(path)
        self.programs = programs
        self.env["PATH"] = f"{programs}:/usr/bin:/bin"
        if SANITIZED:
            self.env["ASAN_OPTIONS"] = "detect_leaks=0"  # LeakSanitizer cannot work under ptrace
        self.user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        self.write(".ssh/id_ed25519", "not a real key\n")
        self.write(".env", "COLOUR=green\n")

    def start(self, *command, network=False, **options):
        """With `network`, in a private one that has only the sockets of listeners.py."""
        if self.user:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.path], capture_output=True)
        if network:
            needs_namespaces()
            isolate = ["bwrap", "--unshare-net", "--dev-bind", "/", "/", "--tmpfs", "/run"]
            command = [*isolate, PYTHON, "-I", self.programs / "listeners.py", *command]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([str(word) for word in command], cwd=self.path, env=self.env, text=True, **self.user,
                                **{**streams, **options})

    def do(self, *command, status=0, **options):
        process = self.start(*command, **options)
        try:
            stdout, stderr = process.communicate(timeout=120)
        finally:
            process.kill()
        assert status is None or process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)

    def ask(self, *arguments):
        return json.loads(self.do("aftertrace", *arguments, "--json").stdout)

    def record(self, *command, policy=None, **options):
        """Returns the finished process, with its `events`."""
        flags = [] if policy is None else ["--policy", self.write("policy.toml", policy)]
        done = self.do("aftertrace", "run", "--json", "-o", "events.out", *flags, "--", *command, **options)
        done.events = self.events()
        return done

    def shell(self, script, **options):
        return self.record("sh", "-c", script, **options)

    def python(self, program, **options):
        return self.record(PYTHON, "-I", "-c", program, **options)

    def events(self, name="events.out"):
        path = self.path / name
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def at(self, relative):
        return str(self.path / relative)

    def session(self):
        (folder,) = (self.store / "sessions").iterdir()
        return folder

    def has_recorded(self, text):
        return any(text.encode() in log.read_bytes() for log in self.store.glob("sessions/*/events.ndjson"))

    def is_idle(self):
        """Whether every recorder has ended. One that follows a daemon outlives its command."""
        for path in self.store.glob("sessions/*/run.lock"):
            with path.open() as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
        return True


def needs_namespaces():
    require(has_namespaces(), "bubblewrap with user namespaces")


def having(events, **wanted):
    return [event for event in events if all(event.get(key) == value for key, value in wanted.items())]


@contextmanager
def public_folder():
    """pytest's own folders, and perhaps the build's, are closed to other users."""
    with tempfile.TemporaryDirectory(prefix="aftertrace-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


@pytest.fixture(scope="session")
def programs():
    with public_folder() as folder:
        for source in (BIN / "aftertrace", BIN / "aftertrace-recorder", BIN.parent / "tests" / "aftertrace-decoy",
                       Path(__file__).with_name("listeners.py")):
            shutil.copyfile(source, folder / source.name)
            (folder / source.name).chmod(0o755)
        yield folder


@pytest.fixture
def lab(programs):
    with public_folder() as folder:
        scratch = Lab(folder, programs)
        yield scratch
        wait_for(scratch.is_idle)
