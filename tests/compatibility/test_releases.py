"""What each release left on a user's machine goes on working. freeze.py made the fixtures, which never change."""

import json
import os
import shlex
import shutil
import subprocess

import pytest

import verify_bundle
from freeze import FILES, HOME, HOOK_FILES, LATE, LONG_FILES, PROGRAM, TOKEN, facts_of, send_token
from guarding import Hold, judge, kinds, record_turn
from harness import AFTERTRACE, CURRENT_VERSION, ROOT

RELEASES = ROOT / "tests" / "fixtures" / "releases"
VERSIONS = sorted(path.name for path in RELEASES.iterdir() if path.is_dir())
with_history = pytest.mark.parametrize("upgraded", VERSIONS[1:], indirect=True)
INSTALLED = [(path.parts[-3], path.stem) for path in sorted(RELEASES.glob("*/hooks/*.json"))]
installed = pytest.mark.parametrize("upgraded, client", INSTALLED, indirect=["upgraded"])


@pytest.fixture(params=VERSIONS)
def upgraded(request, home):
    home.frozen = RELEASES / request.param
    home.facts = json.loads((home.frozen / "facts.json").read_text())
    shutil.copytree(home.frozen / "store", home.store)
    shutil.copytree(home.frozen / "config", home.path / ".config/aftertrace")
    for path in home.frozen.glob("hooks/*.json"):
        moved = path.read_text().replace(HOME, str(home.path)).replace(PROGRAM, str(AFTERTRACE))
        home.write(HOOK_FILES[path.stem], moved)
    return home


def facts_now(home):
    return {each["id"]: facts_of(home.json("show", each["id"])) for each in home.json("list")}


def session_asked(home, prompt):
    (session,) = [name for name, facts in home.facts["sessions"].items() if facts["prompts"] == [prompt]]
    return session


def verified(home):
    answer = home.json("verify", "--key", home.facts["key"])
    assert "unsigned" not in kinds(answer["notes"])
    return answer


def our_entries(home, client):
    hooks = json.loads((home.path / HOOK_FILES[client]).read_text()).get("hooks", {})
    return [(event, entry) for event, groups in hooks.items() for group in groups for entry in group["hooks"]]


def test_this_release_is_frozen(home):
    assert home.run("--version").stdout.split()[-1] in VERSIONS, "run tests/compatibility/freeze.py"


def test_the_store_opens_whole_and_verifies(upgraded):
    assert facts_now(upgraded) == upgraded.facts["sessions"]
    answer = verified(upgraded)
    (guarded,) = [session["guarded"] for session in answer["sessions"] if session["id"] == "guarded"]
    assert [call["outcome"] for call in guarded] == ["approved", "approved", "denied"]
    assert "pruned" in kinds(answer["notes"])


@with_history
def test_search_finds_a_text_that_was_read_twice_and_stored_once(upgraded):
    assert '"same_text"' in upgraded.log("edited").read_text()
    assert upgraded.run("search", "read 150").stdout.count("output: read 150") == 2


def test_every_session_goes_on_recording(upgraded):
    for session, facts in upgraded.facts["sessions"].items():
        if facts["client"] == "claude-code":
            before = upgraded.log(session).read_bytes()
            record_turn(upgraded, session, calls=1)
            assert upgraded.log(session).read_bytes().startswith(before)
            assert len(upgraded.json("show", session)["calls"]) == len(facts["calls"]) + 1
    verified(upgraded)


def test_an_import_doubles_nothing_and_brings_back_nothing_that_was_pruned(upgraded):
    assert upgraded.json("import", upgraded.frozen / "transcripts")["sessions_pruned"] == 1
    assert facts_now(upgraded) == upgraded.facts["sessions"]
    verified(upgraded)


def test_known_secrets_and_allowed_hosts_are_remembered(upgraded):
    (secret,) = [each for each in upgraded.json("secrets") if each["name"] == "API_TOKEN"]
    upgraded.bash("./bin/whoami", f"{TOKEN} ACME-123456")
    said = upgraded.json("show", "s1")["calls"][0]["output"]["stdout"]
    assert secret["fingerprint"] in said and TOKEN not in said and "ACME" not in said

    assert "publish" in judge(upgraded, {"command": "npm publish"})
    with Hold(upgraded, send_token("denied.example")) as hold:
        assert hold.shown["rule"] == "secret-sent"
    upgraded.configure("[guard]\nhold_seconds = 0.1\n")
    # It holds only for the user to whom it was given.
    (allowance,) = upgraded.json("approvals", "allowed")
    assert (judge(upgraded, send_token(allowance["host"])) is None) == (allowance["user"] == f"uid:{os.geteuid()}")


def test_a_scrub_leaves_the_evidence_sound(upgraded):
    upgraded.run("scrub", "--stdin", input=LATE)
    assert LATE.encode() not in upgraded.stored_bytes()
    assert "scrubbed" in kinds(verified(upgraded)["notes"])


@pytest.mark.parametrize("name", ["withheld.bundle", "disclosed.bundle"])
def test_the_bundles_verify(upgraded, name):
    shutil.rmtree(upgraded.store)
    assert upgraded.json("verify", upgraded.frozen / name, "--key", upgraded.facts["key"])["ok"]
    assert verify_bundle.verify((upgraded.frozen / name).read_bytes(), upgraded.facts["key"])


@installed
def test_the_installed_hook_lines_record_and_guard(upgraded, client):
    shell = "run_shell_command" if client == "gemini-cli" else "Bash"
    denials = []
    for event, entry in our_entries(upgraded, client):
        line = shlex.join([entry["command"], *entry["args"]]) if "args" in entry else entry["command"]
        payload = upgraded.payload(event, tool_name=shell, tool_input={"command": "npm publish"}, tool_use_id="call_1")
        done = subprocess.run(line, shell=True, input=json.dumps(payload), env=upgraded.env, capture_output=True,
                              text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, ""), event
        denials += [event] if '"deny"' in done.stdout else []
    before_a_call = "BeforeTool" if client == "gemini-cli" else "PreToolUse"
    assert before_a_call in denials
    assert {before_a_call, "SessionStart"} <= {record["body"].get("event") for record in upgraded.records()}
    assert upgraded.json("show", "s1")["session"]["client"] == client


@installed
def test_setup_replaces_the_installed_lines_and_keeps_the_guard(upgraded, client):
    version = ["--claude-version", CURRENT_VERSION] if client == "claude-code" else []
    upgraded.run("setup", "--write", "--client", client, *version)
    events = [event for event, _ in our_entries(upgraded, client)]
    assert len(events) == len(set(events)) and "--guard" in json.dumps(our_entries(upgraded, client))
    upgraded.run("setup", "--remove", "--client", client)
    assert our_entries(upgraded, client) == []


@with_history
@pytest.mark.parametrize("prompt, earlier", [
    ("Count the items", {name: FILES[name] for name in ("cart.py", "notes.txt")}),
    ("Raise the tax", {"tax.py": "RATE = 19\n"}), ("Raise the fee", {"fee.py": "FEE = 4\n"}),
    ("Mend the lists", LONG_FILES)])
def test_file_history_gives_back_the_earlier_files(upgraded, prompt, earlier):
    folder = upgraded.path / "recovered"
    upgraded.run("undo", session_asked(upgraded, prompt), "--to", folder, "--yes")
    assert {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()} == earlier


@with_history
def test_what_was_resolved_stays_resolved(upgraded):
    worked = session_asked(upgraded, "Count the items")
    assert [each["status"] for each in upgraded.json("risks", worked, "--rule", "env-file")] == ["reviewed"]
    assert [each["status"] for each in upgraded.json("secrets") if each["name"] == "API_TOKEN"] == ["rotated"]
    upgraded.run("resolve", worked, "--as", "open")
    verified(upgraded)
