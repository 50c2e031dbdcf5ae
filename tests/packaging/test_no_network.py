"""Only `run --policy`, whose proxy lives in aftertrace-recorder, has any use for the network."""

import json
import re
import shutil
import subprocess

import pytest

from harness import AFTERTRACE, BIN, SANITIZED, require

VIEWER = BIN / "aftertrace-viewer"
pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer's runtime wraps the socket calls, and cannot be traced")


def socket_families(home, *command, stdin=""):
    require(shutil.which("strace"), "strace")
    trace = home.path / "trace"
    done = subprocess.run(["strace", "-f", "-qq", "-e", "trace=socket,execve", "-o", trace, *command], input=stdin,
                          env={**home.env, "PATH": "/usr/bin:/bin", "QT_QPA_PLATFORM": "offscreen"}, cwd=home.path,
                          capture_output=True, text=True, timeout=120)
    assert done.returncode in (0, 1) and "execve(" in trace.read_text(), done.stderr
    return set(re.findall(r"socket\((\w+)", trace.read_text()))


def test_nothing_opens_a_network_socket(home):
    call = {"tool_name": "Bash", "tool_input": {"command": "curl https://example.com"}, "tool_use_id": "t1"}
    families = set()
    for event in "SessionStart", "PreToolUse", "PostToolUse", "Stop":
        families |= socket_families(home, AFTERTRACE, "hook", "--guard", stdin=json.dumps(home.payload(event, **call)))
    for command in ("setup --write", "import", "list", "show s1", "check", "cost", "file x", "files s1", "search curl",
                    "risks", "secrets", "doctor", "approvals list", "export s1 --format bundle -o b", "verify",
                    "verify b"):
        families |= socket_families(home, AFTERTRACE, *command.split())
    assert families == set()
    assert socket_families(home, VIEWER, "s1", "--screenshot", "shot.png") <= {"AF_UNIX"}


@pytest.mark.parametrize("program", [AFTERTRACE, VIEWER], ids=lambda path: path.name)
def test_no_code_for_the_network_is_linked(program):
    symbols = subprocess.run(["nm", program], capture_output=True, text=True, check=True).stdout
    assert re.search(r" main$", symbols, re.MULTILINE)
    network = r" (getaddrinfo|gethostbyname\w*|res_n?query|res_n?send|listen|\w*Q(?:Tcp|Udp|Network|Ssl)\w*)\b"
    assert not re.findall(network, symbols)
