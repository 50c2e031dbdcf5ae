"""What format 1 stored opens whole, and the JSON that scripts read keeps its fields."""

import json
import re
import shutil

import jsonschema
import pytest

from guarding import Hold
from harness import BIN, ROOT, github_token
from transcripts import Transcript

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
SCHEMA = json.loads((ROOT / "docs" / "record.schema.json").read_text())
GOLDEN = json.loads((FIXTURES / "fields.json").read_text())


@pytest.fixture
def old(home):
    shutil.copytree(FIXTURES / "store", home.store)
    shutil.copytree(FIXTURES / "config", home.path / ".config" / "aftertrace")
    return home


def fields_of(value, path=""):
    """Each field's path and type. What lies inside `input` and `output` is Claude Code's."""
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item, path + "[]")}
    if isinstance(value, dict) and not path.endswith(("input", "output")):
        return {field for key, item in value.items() for field in fields_of(item, f"{path}.{key}")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path} if value is None or path.endswith(("input", "output")) else {path, f"{path}: {kind}"}


def printed_fields(home, command):
    if command == "approvals list":
        with Hold(home):
            return fields_of(home.json("approvals", "list"))
    if command == "run":
        home.run("run", "--json", "-o", "events", "--", "cat", FIXTURES / "fields.json")
        return fields_of([json.loads(line) for line in (home.path / "events").read_text().splitlines()])
    return fields_of(json.loads(home.run(*command.split(), status=None).stdout))


@pytest.mark.parametrize("command", GOLDEN)
def test_json_fields(old, command):
    if command == "run" and not (BIN / "aftertrace-recorder").exists():
        pytest.skip("this build has no recorder")
    assert set(GOLDEN[command]) - printed_fields(old, command) == set()


def test_every_json_field_is_in_the_manual():
    manual = (ROOT / "docs" / "json.md").read_text()
    paths = [field.split(":")[0] for command, fields in GOLDEN.items() if command != "run" for field in fields]
    names = {name for path in paths for name in re.findall(r"\w+", path.split(".output[]")[0])}
    assert {name for name in names if f"`{name}`" not in manual} == set()


def test_the_store_opens_whole(old):
    expected = json.loads((FIXTURES / "sessions.json").read_text())
    for session in expected:
        shown = old.json("show", session["id"])
        assert {key: shown["session"][key] for key in session["summary"]} == pytest.approx(session["summary"])
        calls = [[call[key] for key in ("id", "tool", "outcome", "input")] for call in shown["calls"]]
        assert calls == session["calls"]
    assert len(old.json("list")) == len(expected)
    assert old.json("verify")["problems"] == []


def test_the_store_can_be_added_to(old):
    session = old.json("list")[-1]["id"]
    old.bash("true", session=session)
    old.event("Stop", session)
    assert old.json("verify")["problems"] == []


def test_the_config_applies(old):
    assert {each["limit"] for each in old.json("check", status=1)["breaches"]} == {0.3, 20, 65, "medium"}
    old.bash("echo ACME-123456")
    assert b"ACME-123456" not in old.stored_bytes()


@pytest.mark.parametrize("name", ["withheld.bundle", "disclosed.bundle"])
def test_bundles_verify(home, name):
    assert home.json("verify", FIXTURES / name, "--key", FIXTURES / "public.key")["ok"]


def test_old_and_new_records_fit_the_schema(old):
    old.json("demo", "fresh")
    old.bash("cat .env", f"TOKEN={github_token()}")
    old.feed(b"not json")
    running = [{"type": "thinking", "thinking": "Hm."},
               {"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {}}]
    transcript = Transcript(old, "copied").add("attachment", attachment={"type": "edited_text_file", "snippet": "x"})
    transcript.response(content=running).add("call-started", toolUseId="toolu_1")
    old.run("import", transcript.prompt("[Request interrupted by user]").save().path)
    validator = jsonschema.Draft202012Validator(SCHEMA)
    kinds = set()
    for log in old.path.glob("*/sessions/*/events.ndjson"):
        for record in map(json.loads, log.read_bytes().splitlines()):
            validator.validate(record)
            kinds.add(record["kind"])
    assert kinds == set(SCHEMA["properties"]["kind"]["examples"])
    assert not validator.is_valid({**record, "source": "rumour"})
