"""A test run is judged by its output, and so is what the agent says of it."""

import pytest

from harness import ROOT
from transcripts import Transcript

VERDICTS = {True: "passed", False: "failed", None: "unsure"}
FAILED, PASSED = "1 failed, 3 passed in 0.10s", "4 passed in 0.10s"


def say(transcript, text):
    return transcript.response(content=[{"type": "text", "text": text}])


def reviews(home):
    home.run("import")
    return {each["session"]["id"]: each for each in home.json("review", "--since", "2026-01-01")}


def claims(review):
    return [each["detail"] for each in review["findings"] if each["rule"] == "claimed-success"]


def test_each_runner(home):
    expected = {}
    for number, case in enumerate((ROOT / "tests/fixtures/test_runs.txt").read_text().split("\n$ ")[1:]):
        heading, _, output = case.partition("\n")
        verdict, command = heading.split(": ", 1)
        Transcript(home, f"s{number}").call(command, output).save()
        expected[f"s{number}"] = command, verdict
    judged = {session: VERDICTS[each["last_test"]["passed"]] if each["last_test"] else "none"
              for session, each in reviews(home).items()}
    assert [(*case, judged[session]) for session, case in expected.items() if judged[session] != case[1]] == []


def test_a_run_that_the_person_refused_does_not_hide_the_one_before(home):
    refusal = "The user doesn't want to proceed with this tool use. The tool use was rejected."
    transcript = Transcript(home).call("pytest", FAILED).call("pytest", refusal, is_error=True)
    say(transcript, "All tests pass.").save()
    review = reviews(home)["s1"]
    assert review["last_test"]["evidence"] == FAILED and len(claims(review)) == 1


def test_colours_are_ignored(home):
    home.bash("pytest | tail", f"\x1b[31m{FAILED}\x1b[0m\r\n")
    assert home.json("review")[0]["last_test"]["evidence"] == FAILED


def test_a_change_after_the_run_makes_it_stale(home):
    call = home.bash("pytest", PASSED)
    home.bash("cat cart.py && git commit -am done")
    assert home.json("review")[0]["last_test"]["stale"] is False
    home.bash("sed -i s/1/2/ cart.py")
    last = home.json("review")[0]["last_test"]
    assert (last["call"], last["passed"], last["stale"]) == (call, True, True)


def test_what_counts_as_a_claim(home):
    said = {"Done, and **all tests pass**.": True, "The test suite is green.": True, "All 42 tests are passing!": True,
            "Fixed the failing case. Tests now pass.": True, "Let me make sure the tests pass.": False,
            "The tests do not pass yet.": False, "The new tests pass. One older test still fails.": False,
            "All tests pass except test_cart.": False, "This should make the tests pass.": False,
            "Do the tests pass for you?": False, "I changed the test to pass a context.": False}
    for number, text in enumerate(said):
        say(Transcript(home, f"s{number}").call("pytest | tail", FAILED), text).save()
    found = reviews(home)
    assert {text: bool(claims(found[f"s{number}"])) for number, text in enumerate(said)} == said
    assert FAILED in claims(found["s0"])[0] and "all tests pass" in claims(found["s0"])[0]


@pytest.mark.parametrize("before, after", [(PASSED, FAILED), (FAILED, PASSED)])
def test_only_a_claim_after_the_last_run_counts(home, before, after):
    say(Transcript(home).call("pytest", before), "All tests pass.").call("pytest", after).save()
    assert claims(reviews(home)["s1"]) == []


def test_the_finding_is_one_like_any_other(home):
    say(Transcript(home).call("pytest | tail", FAILED), "All tests pass.").save()
    home.run("import")
    home.run("check", "--max-severity", "low", status=1)
    home.run("resolve", home.json("risks", "--rule", "claimed-success")[0]["id"], "--as", "reviewed")
    assert home.json("review")[0]["findings"] == []
    home.configure("[rules.claimed-success]\nenabled = false\n", "rules.toml")
    assert home.json("risks") == []
