"""Reports of one session."""

import json
import stat
import subprocess

import pytest
from harness import BIN, SANITIZED, github_token, has_namespaces, require

MARKUP = "` `` ```\n````\n~~~\n</pre><script>x()</script> ![x](http://e.example/x.png) [y](http://e.example) |\r# z"


def test_the_json_report_is_whole(home):
    token = github_token()
    home.event("UserPromptSubmit", prompt="Tidy up")
    home.bash("cat .env", f"TOKEN={token}")
    home.bash("rm -rf /srv/data", "x" * 5000)
    home.run("export", "s1", "-o", "report.json")
    text = (home.path / "report.json").read_text()
    report, shown = json.loads(text), home.json("show", "s1")
    assert (report["session"], report["calls"]) == (shown["session"], shown["calls"])
    assert [report[part] for part in ("files", "risks", "secrets")] == [
        home.json(command, "s1") for command in ("files", "risks", "secrets")]
    assert [prompt["text"] for prompt in report["prompts"]] == ["Tidy up"]
    assert token not in text


def test_recorded_markup_stays_text(home):
    try:
        from markdown_it import MarkdownIt
    except ImportError:
        require(False, "markdown-it-py (python3-markdown-it)")
    home.project = home.path / "<b>`shop`"
    home.event("UserPromptSubmit", prompt=MARKUP)
    home.call(MARKUP, {MARKUP: MARKUP}, MARKUP, agent_id="a1", agent_type=MARKUP)
    home.call("Write", {"file_path": f"/{MARKUP}", "content": MARKUP}, {"type": "create"})
    home.bash(f"cat '{MARKUP}'; rm -rf '/{MARKUP}'", f"{MARKUP} TOKEN={github_token()}")
    blocks = MarkdownIt("commonmark").enable("table").parse(home.run("export", "s1", "--format", "md").stdout)
    tokens = blocks + [child for block in blocks for child in block.children or []]
    assert not {"html_block", "html_inline", "image", "link_open"} & {token.type for token in tokens}
    assert {token.type for token in tokens if "e.example" in token.content} == {"inline", "code_inline", "fence"}
    assert [token.tag for token in blocks if token.type == "heading_open"].count("h1") == 1


@pytest.mark.parametrize("form", ["md", "json", "bundle"])
def test_only_the_owner_can_read_an_export(home, form):
    home.bash("echo walrus")
    path = home.write("out", "old")
    path.chmod(0o644)
    home.run("export", "latest", "--format", form, "-o", path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert ("walrus" in path.read_text()) == (form != "bundle")


def test_a_bundle_discloses_on_request_and_verifies(home):
    home.bash("echo walrus")
    home.run("export", "s1", "--format", "bundle", "--disclose", "-o", "out")
    assert "walrus" in (home.path / "out").read_text()
    assert home.json("verify", home.path / "out")["ok"]


def test_an_export_that_cannot_be_written_changes_nothing(home):
    home.bash("true")
    log = home.log().read_bytes()
    assert "inside the store" in home.run("export", "s1", "-o", home.log(), status=2).stderr
    assert "missing/out.md" in home.run("export", "s1", "-o", "missing/out.md", status=2).stderr
    assert "bundle" in home.run("export", "s1", "--disclose", status=2).stderr
    assert home.log().read_bytes() == log


@pytest.mark.skipif(SANITIZED, reason="the sanitizer build has no recorder")
def test_a_run_is_reported_with_its_processes_and_destinations(home):
    require((BIN / "aftertrace-recorder").exists() and has_namespaces(), "the process recorder and bubblewrap")
    script = "echo hi > a.txt; mv a.txt b.txt; echo > /dev/tcp/127.0.0.1/9; true"
    subprocess.run(["bwrap", "--unshare-net", "--dev-bind", "/", "/", BIN / "aftertrace", "run", "--", "bash", "-c",
                    script], env=home.env, cwd=home.path, capture_output=True, check=True)
    report = home.json("export", "latest")
    assert "mv a.txt b.txt" in [process["command"] for process in report["processes"]]
    assert [(place["address"], place["failed"]) for place in report["destinations"]] == [("127.0.0.1:9", 1)]
    assert [(touch["action"], touch["evidence"]) for touch in home.json("file", "b.txt")] == [("renamed", "observed")]
    assert "connect 127.0.0.1:9" in [hit["snippet"] for hit in home.json("search", "127.0.0.1:9")]
    assert not any(touch["noise"] for touch in report["files"])
    assert any(touch["noise"] for touch in home.json("files", "--all")) and home.json("file", "libc.so*")
    text = home.run("export").stdout
    assert "- `127.0.0.1:9`: 1 attempt, 1 failed" in text and " mv a.txt b.txt (exit 0)" in text
