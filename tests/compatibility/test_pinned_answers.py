"""The answers about the format 1 store. A change to one of them is made on purpose, in the fixture, or is a fault."""

import json
import shutil

import pytest

from harness import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
ANSWERS = json.loads((FIXTURES / "format-1-answers.json").read_text())


def only_fields_of(expected, actual):
    """New fields may be added."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: only_fields_of(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return list(map(only_fields_of, expected, actual))
    return actual


@pytest.mark.parametrize("command", ANSWERS)
def test_the_answer_is_unchanged(home, command):
    shutil.copytree(FIXTURES / "format-1" / "store", home.store)
    shutil.copytree(FIXTURES / "format-1" / "config", home.path / ".config" / "aftertrace")
    assert only_fields_of(ANSWERS[command], home.json(*command.split())) == ANSWERS[command]
