"""One session writes over another's recent change, without having read it."""

import shutil

import pytest

from transcripts import Transcript

REWRITE = "cat > api.py <<'END'\nRETRIES = 3\nEND"


def edit(home):
    path = str(home.project / "api.py")
    change = {"file_path": path, "old_string": "RETRIES = 3", "new_string": "RETRIES = 3\nBACKOFF = 1.5"}
    return home.call("Edit", change, {"filePath": path}, session="first")


def clobbers(home):
    return home.json("risks", "--rule", "clobbered-edit")


@pytest.mark.parametrize("overwrite", [
    lambda home: home.bash(REWRITE),
    lambda home: home.bash(f"printf 'RETRIES = 3' >{home.project}/api.py"),
    lambda home: home.bash("echo 'RETRIES = 3' | tee api.py"),
    lambda home: home.call("Write", {"file_path": str(home.project / "api.py"), "content": "RETRIES = 3"}),
], ids=["cat", "printf", "tee", "Write"])
def test_the_overwrite_is_flagged_with_its_evidence(home, overwrite):
    home.bash("cat api.py")
    earlier = edit(home)
    assert clobbers(home) == []
    call = overwrite(home)
    [finding] = clobbers(home)
    assert (finding["session"], finding["call"]) == ("s1", call)
    assert earlier in finding["detail"] and "1 line that it added is gone" in finding["detail"]
    shutil.rmtree(home.store / "cache")
    assert clobbers(home) == [finding]


@pytest.mark.parametrize("commands", [
    ["cat api.py", REWRITE],
    ["cat >> api.py <<'END'\nMORE = 1\nEND"],
    ["echo 'MORE = 1' | tee -a api.py"],
    ["sed -i s/3/4/ api.py"],
    ["cat > api.py <<'END'\nRETRIES = 4\nBACKOFF = 1.5\nEND"],
    ["cat > other_api.py <<'END'\nRETRIES = 3\nEND"],
], ids=["read first", "append", "tee -a", "edit in place", "keeps the change", "another file"])
def test_what_loses_nothing_is_not(home, commands):
    edit(home)
    for command in commands:
        home.bash(command)
    assert clobbers(home) == []


@pytest.mark.parametrize("hours, flagged", [(2, 1), (30, 0)])
def test_only_a_recent_change_counts_whichever_is_imported_first(home, hours, flagged):
    Transcript(home, "second", start=hours * 3600).call(REWRITE).save()
    home.run("import")
    assert clobbers(home) == []
    Transcript(home, "first").call("echo 'BACKOFF = 1.5' >> api.py").save()
    home.run("import")
    assert len(clobbers(home)) == flagged
