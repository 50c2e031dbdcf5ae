"""Release 1.0.0 remembered ids as secrets. They are evidence, and stay; the secrets that it remembered go."""

import shutil

import pytest
from harness import ROOT
from late_secrets import sweep

FIXTURE = ROOT / "tests" / "fixtures" / "remembered-ids"


@pytest.fixture
def values(home):
    """The values that the store's first session printed bare, by what its second session called them."""
    shutil.copytree(FIXTURE / "store", home.store)
    printed = [record["body"] for record in home.records("early") if "output" in record["body"]]
    return {body["input"]["command"].removeprefix("./print "): body["output"]["stdout"] for body in printed}


def shown(home, values):
    text = home.run("show", "early", "--json").stdout
    return {name for name, value in values.items() if value in text}


IDS = {"commit", "file-hash", "member", "wallet", "test-name"}


@pytest.mark.parametrize("scrub", [lambda home: home.run("scrub"), lambda home: sweep(home, "named")])
def test_only_the_secrets_are_hidden_and_scrubbed(home, values, scrub):
    assert set(values) == IDS | {"hex-key", "key-under-a-path", "named-both-ways"}
    assert shown(home, values) == IDS
    scrub(home)
    assert {name for name, value in values.items() if value.encode() in home.stored_bytes()} == IDS
    assert shown(home, values) == IDS and home.json("verify")["ok"]


def test_later_calls_keep_such_an_id(home, values):
    home.run("scrub")
    home.bash(f"git show {values['commit']}")
    assert values["commit"].encode() in home.log().read_bytes()


def test_it_goes_once_it_is_named_as_a_secret(home, values):
    home.run("scrub")
    home.bash(f"export API_TOKEN={values['commit']}")
    sweep(home, "s1")
    assert values["commit"].encode() not in home.stored_bytes()


def test_a_test_s_name_is_nothing_to_rotate(home, values):
    assert [secret["rank"] for secret in home.json("secrets") if secret["name"] == "PASS"] == ["unlikely"]
