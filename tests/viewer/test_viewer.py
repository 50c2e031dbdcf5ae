"""The viewer's command line. No display is set, so screenshots are drawn offscreen."""

import struct
import subprocess

import pytest
from harness import BIN, SANITIZED, require

pytestmark = pytest.mark.skipif(SANITIZED, reason="the viewer's Qt tests run under the sanitizer instead")


def viewer(home, *arguments):
    program = BIN / "aftertrace-viewer"
    require(program.exists(), "a build with the viewer")
    return subprocess.run([program, *arguments], env=home.env, cwd=home.path, capture_output=True, text=True,
                          timeout=300)


def test_screenshot_shows_the_session_at_the_size_asked_for(home):
    home.bash("ls", session="first")
    home.bash("rm -rf /srv", session="second")
    for session in ("fir", "second"):
        assert viewer(home, session, "--size", "1280x720", "--screenshot", f"{session}.png").returncode == 0
    first, second = ((home.path / name).read_bytes() for name in ("fir.png", "second.png"))
    assert struct.unpack(">II", first[16:24]) == (1280, 720)
    assert first != second


def test_an_empty_home_stays_empty(home):
    assert viewer(home, "--theme", "dark", "--screenshot", "empty.png").returncode == 0
    assert not home.store.exists()
    assert not (home.path / ".config" / "aftertrace").exists()


def test_version_and_help_need_no_display(home):
    assert viewer(home, "--version").stdout.split()[-1] == home.run("--version").stdout.split()[-1]
    assert "--screenshot" in viewer(home, "--help").stdout


@pytest.mark.parametrize("arguments, complaint", [
    ([], "no display"),
    (["--colour"], "colour"),
    (["--theme", "pink"], "system, light, dark"),
    (["--size", "big"], "1280x720"),
    (["--store", "nowhere"], "not a folder"),
    (["one", "two"], "one session"),
    (["nosuch", "--screenshot", "x.png"], "no sessions"),
    (["--screenshot", "no/folder/x.png"], "cannot write"),
])
def test_bad_arguments_are_explained(home, arguments, complaint):
    done = viewer(home, *arguments)
    assert done.returncode == 2
    assert complaint in done.stderr
