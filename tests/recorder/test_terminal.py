"""The command must behave as it would without us, and the events must reach the right place."""

import fcntl
import os
import pty
import select
import shutil
import signal
import struct
import termios
from pathlib import Path

import pytest

from guarding import wait_for
from harness import needs_recorder
from lab import PYTHON, having, needs_namespaces

pytestmark = needs_recorder


class Terminal:
    def __init__(self, lab, *command):
        self.master, slave = pty.openpty()
        self.resize(24, 100)
        self.text = ""
        lab.env["TERM"] = "xterm"
        self.process = lab.start("setsid", "--ctty", *command, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self.master, keys.encode())

    def until(self, wanted):
        """Returns what appeared up to and including it."""
        while wanted not in self.text:
            assert select.select([self.master], [], [], 60)[0], self.text
            self.text += os.read(self.master, 65536).decode(errors="replace")
        before, _, self.text = self.text.partition(wanted)
        return before + wanted


@pytest.mark.parametrize("script, status", [("exit 0", 0), ("exit 42", 42), ("kill -TERM $$", -15), ("kill -9 $$", -9)])
def test_exit_status(lab, script, status):
    lab.shell(script, status=status)
    assert lab.records(lab.session().name)[-1]["body"]["exit_status"] == (status if status >= 0 else 128 - status)


def test_a_command_that_cannot_start(lab):
    assert "cannot run absent" in lab.record("absent", status=127).stderr
    assert "No such file" in lab.record("./absent", status=127).stderr and not list(lab.store.glob("sessions/*"))
    assert "Permission denied" in lab.record("./.env", status=126).stderr


def test_streams_arguments_and_inheritance_are_untouched(lab):
    script = 'printf "%s|" "$@"; ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status; umask; env | sort'
    command = ["sh", "-c", script, "sh", "--json", "[a,b]", "", "--"]
    traced = lab.do("aftertrace", "run", "--", *command)
    assert traced.stdout == lab.do(*command).stdout
    assert any(line.startswith("exec ") for line in traced.stderr.splitlines()) and "\x1b" not in traced.stderr


def test_json_goes_to_stdout_and_a_closed_pipe_stops_nothing(lab):
    done = lab.do("sh", "-c", "aftertrace run --json -- sh -c 'sleep 0.3; touch last' | head -n 1")
    assert done.stdout.startswith('{"op":"exec"') and lab.at("last").encode() in lab.stored_bytes()


def test_a_signal_reaches_the_command_once(lab):
    program = "import signal; signal.pthread_sigmask(0, [10]); print(flush=True); signal.sigwait([10]); exit(7)"
    process = lab.start("aftertrace", "run", "-o", "/dev/null", "--", PYTHON, "-c", program)
    process.stdout.readline()
    process.send_signal(signal.SIGUSR1)
    assert process.communicate()[0] == "" and process.returncode == 7


INTERACTIVE = """
import os, signal, tty
# The signals are waited for, not handled: a Python handler can run late, or in the middle of a print.
signal.signal(signal.SIGINT, signal.SIG_DFL)
awaited = [signal.SIGWINCH, signal.SIGCONT]
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
tty.setcbreak(0)
print("begun", flush=True)
while True:
    if signal.sigwait(awaited) == signal.SIGCONT: print("continued", flush=True)
    else: print("size", *os.get_terminal_size(), flush=True)
"""


def test_job_control_and_window_size(lab):
    lab.write("agent.py", INTERACTIVE)
    lab.env["PS1"] = "prompt> "
    with Terminal(lab, "bash", "--norc", "-i") as terminal:
        terminal.type(f"aftertrace run -- {PYTHON} agent.py\n")
        terminal.until("begun\r\n")
        terminal.resize(30, 77)
        terminal.until("size 77 30")
        terminal.type("\x1a")
        terminal.until("Stopped")
        terminal.until("prompt> ")
        terminal.type("fg\n")
        terminal.until("continued")
        terminal.type("\x03")
        assert "exit status 130" in terminal.until("prompt> ")
        terminal.type("echo status=$?\n")
        terminal.until("status=130")


def waits_for_a_key(process):
    """The entry holds a call's number and arguments. Ours shows the number of read()."""
    read = Path("/proc/self/syscall").read_text().split()[0]
    return Path(f"/proc/{process.pid}/syscall").read_text().split()[:2] == [read, "0x0"]


@pytest.mark.parametrize("claim", ["read line", "stty -icanon; read line < done"])
def test_a_command_that_claims_the_terminal_keeps_it(lab, claim):
    lab.do("mkfifo", "go", "done")
    lab.write("agent.sh", f'(for n in 1 2; do read _ < go; : > "marker$n"; done) 2>&- & {claim}; wait\n')
    # Held open both ways, a FIFO neither blocks its writer nor ends for its reader.
    with (open(lab.at("go"), "r+b", 0) as go, open(lab.at("done"), "r+b", 0) as done,
          Terminal(lab, "aftertrace", "run", "--", "sh", "agent.sh") as terminal):
        wait_for(lambda: waits_for_a_key(terminal.process))
        # Once the second is stored, the recorder has decided what to do with the first.
        for marker in ("marker1", "marker2"):
            go.write(b"\n")
            wait_for(lambda: lab.has_recorded(marker))
        terminal.type("\n")
        done.write(b"\n")
        assert "marker" not in terminal.until("exit status 0")


def test_the_live_view_is_by_directory_with_sensitive_paths_in_red(lab):
    with Terminal(lab, "aftertrace", "run", "--", "sh", "-c", ": < .env; : > tmp/made; exec sleep 600") as terminal:
        shown = terminal.until("made")
        assert "31mSENSITIVE read" in shown and lab.at("tmp") + "/\x1b" in shown and "libc" not in shown


def test_watch_follows_a_run_to_its_end(lab):
    lab.do("mkfifo", "go")
    watch = lab.start("aftertrace", "watch", "--json")
    assert "waiting" in watch.stderr.readline()
    run = lab.start("aftertrace", "run", "--json", "-o", "events.out", "--", "cat", ".env", "go")
    live = [watch.stdout.readline()]
    while ".env\"," not in live[-1] or '"read"' not in live[-1]:
        live.append(watch.stdout.readline())
        assert live[-1], "watch ended early"
    (lab.path / "go").write_text("")
    run.communicate()
    assert "".join(live) + watch.stdout.read() == (lab.path / "events.out").read_text() and watch.wait() == 0
    assert "SENSITIVE read" in lab.do("aftertrace", "watch", "latest").stdout


def test_killing_the_recorder_ends_the_command(lab):
    run = lab.start("aftertrace", "run", "--json", "-o", "events.out", "--", "sleep", "600")
    wait_for(lambda: having(lab.events(), op="exec", ok=True))
    status = Path(f"/proc/{run.pid}/status").read_text()
    os.kill(int(status.split("TracerPid:")[1].split()[0]), signal.SIGKILL)
    run.communicate()
    assert run.returncode == -9 and "stopped before the run ended" in lab.do("aftertrace", "watch", "latest").stderr


def test_as_a_containers_first_process(lab):
    needs_namespaces()
    container = ["unshare", "--map-current-user", "--pid", "--fork"]
    lab.do(*container, "--mount-proc", "aftertrace", "run", "--", "sh", "-c", "exit 5", status=5)
    assert lab.records(lab.session().name)[-1]["kind"] == "run_end"
    assert "/proc" in lab.do(*container, "aftertrace", "run", "--", "true", status=2).stderr


def test_refusals_name_the_cause_and_start_nothing(lab):
    nested = lab.record("aftertrace", "run", "--", "touch", "ran", status=2)
    assert "ptrace" in nested.stderr and "tracing it already" in nested.stderr
    assert "absent/events" in lab.do("aftertrace", "run", "-o", "absent/events", "--", "touch", "ran", status=2).stderr
    assert "COMMAND" in lab.do("aftertrace", "run", status=2).stderr
    shutil.copy(lab.programs / "aftertrace", lab.path / "alone")
    assert "AFTERTRACE_RECORDER" in lab.do("./alone", "run", "--", "touch", "ran", status=2).stderr
    assert not (lab.path / "ran").exists() and lab.session()
