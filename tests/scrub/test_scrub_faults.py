"""A kill, a full disk or a racing hook in mid-scrub loses nothing."""

import fcntl
import os
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

from guarding import wait_for
from harness import AFTERTRACE
from late_secrets import late_value, name_value, print_value


def test_a_kill_while_the_new_log_is_written(home):
    value = late_value()
    print_value(home, value)
    name_value(home, value)
    before = home.log().read_bytes()

    def die_in_mid_write():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2,) * 2)

    done = home.run("scrub", status=None, preexec_fn=die_in_mid_write)
    assert done.returncode in (-signal.SIGXFSZ, 2)
    assert home.log().read_bytes() == before and home.json("verify")["ok"]
    assert home.json("scrub")["records"] == 3
    assert value.encode() not in home.stored_bytes() and not home.log().with_name("next-log.tmp").exists()


def test_a_full_disk_leaves_the_log_and_readers_still_hide_the_value(home):
    value = late_value()
    print_value(home, value)
    name_value(home, value)
    before = home.log().read_bytes()

    def room_for_small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before),) * 2)

    limited = {"preexec_fn": room_for_small_files_only, "restore_signals": False}
    assert "cannot scrub s1" in home.run("scrub", status=2, **limited).stderr
    assert home.log().read_bytes() == before and not home.log().with_name("next-log.tmp").exists()
    assert value not in home.run("show", "s1", "--json").stdout
    assert "could not be scrubbed" in home.run("export", "s1", "--format", "bundle", "--disclose", status=2,
                                               **limited).stderr
    home.event("Stop", "s2")
    assert value.encode() not in home.stored_bytes() and home.json("verify")["ok"]


def test_a_hook_that_waited_for_a_replaced_log_appends_to_the_new_one(home):
    home.bash("ls")
    with ThreadPoolExecutor() as pool, home.log().open("rb") as old:
        fcntl.flock(old, fcntl.LOCK_EX)
        hook = pool.submit(home.event, "UserPromptSubmit", prompt="still here")
        wait_for(lambda: hook.done() or holders_of(home.log()) > 1)
        os.replace(home.write("copy", old.read()), home.log())
        fcntl.flock(old, fcntl.LOCK_UN)
        hook.result()
    assert b"still here" in home.log().read_bytes()


def holders_of(path):
    found = subprocess.run(["find", "/proc", "-maxdepth", "3", "-path", "*/fd/*", "-lname", path], capture_output=True)
    return len(found.stdout.splitlines())


def test_hooks_readers_and_scrubs_at_once(home):
    values = [late_value() for _ in range(8)]
    print_value(home, " ".join(values))

    def record(name):
        for number in range(12):
            home.bash(f"echo {name}{number}")
            home.event("Stop")

    def read():
        for _ in range(12):
            assert all(call["input"] for call in home.json("show", "s1")["calls"])

    with ThreadPoolExecutor() as pool:
        others = [pool.submit(record, "a"), pool.submit(record, "b"), pool.submit(read)]
        for value in values:
            subprocess.run([AFTERTRACE, "scrub", "--stdin"], input=value.encode(), env=home.env, capture_output=True)
        for other in others:
            other.result()
    home.event("Stop")
    summary = home.json("list")[0]
    assert (summary["tool_calls"], summary["gaps"]) == (26, 0)
    assert not any(value.encode() in home.log().read_bytes() for value in values)
    assert home.json("verify")["sessions"][0]["state"] == "signed"
