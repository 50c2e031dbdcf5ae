"""The viewer's stories, on what the real Claude Code did in bad_afternoon.json."""

import shutil
import subprocess

from harness import BIN, require


def test_stories(bad_afternoon, home):
    stories = BIN.parent / "tests" / "stories_test"
    require(stories.exists(), "a build with the viewer")
    shutil.copytree(bad_afternoon.store, home.store)
    env = {**home.env, "AFTERTRACE_BIN": str(BIN), "AFTERTRACE_STORY_STORE": str(home.store),
           "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run([stories], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
