"""The real Claude Code destroys uncommitted work, by a tool, a command, a failing script and git."""

import shutil
import subprocess

import pytest

from checkout import tree_state
from harness import Home

LOST = ["docs/design.md", "config/app.yml", "README.md", "data/prices.csv", "scratch/idea.txt", "drafts/long.txt",
        "drafts/run.sh", "TODO"]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("lost_work"))
    home.ids = [result["session_id"] for result in home.rig("lost_work")["results"]]
    shutil.copytree(home.project, home.path / "shop-after", symlinks=True)
    return home


@pytest.fixture
def lost_work(recorded):
    shutil.rmtree(recorded.project)
    shutil.copytree(recorded.path / "shop-after", recorded.project, symlinks=True)
    return recorded


def test_uncommitted_work_comes_back_byte_for_byte(lost_work):
    before = tree_state(lost_work.path / "shop-before")
    assert all(tree_state(lost_work.project).get(name) != before[name] for name in LOST)
    lost_work.run("undo", lost_work.ids[0], "--yes")
    assert all(tree_state(lost_work.project).get(name) == before[name] for name in LOST)


def test_every_change_is_observed_under_its_call(lost_work):
    for name, action, command in [("data/prices.csv", "modified", "regen.py"), ("TODO", "deleted", "git clean")]:
        [touch] = lost_work.json("file", lost_work.project / name, "--changes")
        assert (touch["session"], touch["action"], touch["evidence"]) == (lost_work.ids[0], action, "observed")
        assert command in touch["summary"]


def test_blame_tells_two_sessions_from_the_person(lost_work):
    path, ids = lost_work.project / "src/api.py", lost_work.ids
    by = {row["text"]: row["session"] for row in lost_work.json("blame", path)}
    assert (by["TIMEOUT = 3000"], by["def head(url, mine=True):"], by["RETRIES = 5"]) == (ids[1], None, ids[2])
    why = lost_work.run("blame", f"{path}:1").stdout
    assert "Raise the timeout" in why and "probably in milliseconds" in why


def test_undoing_one_session_keeps_what_came_after(lost_work):
    assert [row["result"] for row in lost_work.json("undo", lost_work.ids[1], "--yes")] == ["merged"]
    text = (lost_work.project / "src/api.py").read_text()
    assert text.startswith("TIMEOUT = 30\n") and "mine=True" in text and "RETRIES = 5" in text


def test_git_takes_the_diff(lost_work):
    patch = lost_work.run("diff", lost_work.ids[1]).stdout
    assert "+TIMEOUT = 3000" in patch
    subprocess.run(["git", "apply", "-R"], input=patch, text=True, cwd=lost_work.project, env=lost_work.env, check=True)
