"""In system mode the signer scrubs its own copy, and vouches for nothing but a value turned into its marker."""

import json

import pytest

import verify_bundle
from guarding import AGENT, APPROVER, kinds, running_machine
from late_secrets import late_value, name_value, print_value
from tampering import compact, digest, sign_with_own_key


@pytest.fixture
def machine():
    with running_machine() as running:
        yield running


def test_the_copy_and_the_log_are_scrubbed_alike(machine):
    agent, value = machine.agent, late_value()
    print_value(agent, value)
    name_value(agent, value, "s1")
    agent.event("Stop")
    assert value.encode() not in agent.stored_bytes()
    assert machine.copy_of().read_bytes() == agent.log().read_bytes()
    report = agent.json("verify")
    assert kinds(report["notes"]) == ["scrubbed"] and not (agent.store / "signing.key").exists()
    bundle = agent.run("export", "s1", "--format", "bundle", "--disclose").stdout.encode()
    assert verify_bundle.verify(bundle, report["public_key"])

    agent.log().unlink()
    agent.run("restore")
    assert machine.copy_of().read_bytes() == agent.log().read_bytes() and agent.json("verify")["ok"]


def test_the_copy_of_a_pruned_session_is_scrubbed(machine):
    value = late_value()
    print_value(machine.agent, value)
    machine.agent.run("prune", "s1", "--yes")
    assert machine.agent.json("scrub", "--stdin", input=value)["records"] == 3
    assert value.encode() not in machine.copy_of().read_bytes()


def test_it_waits_for_a_signer_that_is_down_and_is_hidden_meanwhile(machine):
    agent, value = machine.agent, late_value()
    print_value(agent, value)
    machine.stop()
    name_value(agent, value, "s1")
    agent.event("Stop")
    assert "signer" in agent.run("scrub", status=2).stderr
    assert value not in agent.run("show", "s1", "--json").stdout
    machine.start()
    agent.event("Stop")
    assert value.encode() not in agent.stored_bytes() + machine.copy_of().read_bytes()
    assert agent.json("verify")["ok"]


def test_a_crash_between_the_copy_and_the_log_is_made_up_for(machine):
    agent, first, second = machine.agent, late_value(), late_value()
    print_value(agent, f"{first} {second}")
    before = agent.log().read_bytes()
    agent.run("scrub", "--stdin", input=second)
    agent.log().write_bytes(before)
    assert agent.json("verify")["ok"]
    agent.run("scrub", "--stdin", input=first)
    assert machine.copy_of().read_bytes() == agent.log().read_bytes() and agent.json("verify")["ok"]


def test_the_signer_refuses_to_erase_anything_else(machine):
    value, marker = late_value(), "[REDACTED:known:9f3a7c1e5b2d]"
    command = f"rm -rf /srv/customer-data {value} {marker}"
    machine.agent.bash(command)
    machine.agent.event("Stop")
    before = machine.copy_of().read_bytes()
    record = machine.agent.records()[0]

    def strings(value):
        if isinstance(value, dict):
            return [text for key, inner in value.items() for text in [key, *strings(inner)]]
        return [value] if isinstance(value, str) else []

    def ask(text, uid=AGENT, seq=1, fingerprint="0" * 12):
        begin = command.index(text)
        replacement = {"string": strings(record["body"]).index(command), "begin": begin, "end": begin + len(text),
                       "fingerprint": fingerprint}
        records = [{"seq": seq, "replacements": [replacement]}]
        return machine.ask(uid, "scrub", user=AGENT, session="s1", records=records)

    refusals = [ask(command), ask("/srv/customer-data"), ask(f"data {value}"), ask("9f3a7c1e5b2d"), ask(value, seq=99),
                ask(value, fingerprint="] make test"), ask(value, uid=APPROVER)]
    assert all(reply["error"].startswith("refused") for reply in refusals)
    assert machine.copy_of().read_bytes() == before
    assert "error" not in ask(value) and value.encode() not in machine.copy_of().read_bytes().splitlines()[0]


def test_a_note_under_the_user_s_own_key_is_tampering(machine):
    agent, value = machine.agent, late_value()
    print_value(agent, value)
    agent.run("scrub", "--stdin", input=value)
    records = agent.records()
    record = next(each for each in records if "scrub" in each)
    record["body"]["input"]["command"] = "true"
    commitment = digest(bytes.fromhex(record["salt"]), compact(record["body"])).hex()
    record["scrub"] = json.loads(sign_with_own_key(agent, {**record["scrub"], "commitment": commitment}))
    agent.log().write_bytes(b"".join(compact(each) + b"\n" for each in records))
    agent.run("scrub")
    assert kinds(agent.json("verify", status=1)["problems"]) == ["edited"]


def test_a_session_from_before_the_signer_is_scrubbed_and_can_be_resumed(machine):
    agent, value = machine.agent, late_value()
    agent.configure("")
    print_value(agent, value)
    agent.furnish()
    agent.run("scrub", "--stdin", input=value)
    assert value.encode() not in agent.stored_bytes() and not machine.copy_of().exists()
    assert agent.json("verify")["ok"]
    agent.event("Stop")
    assert agent.json("verify")["sessions"][0]["state"] == "signed"
