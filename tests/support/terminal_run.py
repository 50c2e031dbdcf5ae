"""Runs aftertrace on a terminal of a given width and 24 rows."""

import fcntl
import os
import pty
import struct
import subprocess
import termios

import pytest

from harness import AFTERTRACE


def on_a_terminal(home, columns, *arguments, colour=False):
    master, slave = pty.openpty()
    fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    env = {**home.env, "NO_COLOR": "" if colour else "1"}
    process = subprocess.Popen([AFTERTRACE, *arguments], env=env, cwd=home.path,
                               stdin=slave, stdout=slave, stderr=slave)
    os.close(slave)
    shown = b""
    # Reading fails once the program has closed the other end.
    with pytest.raises(OSError):
        while True:
            shown += os.read(master, 65536)
    process.wait()
    os.close(master)
    return shown.decode().splitlines()
