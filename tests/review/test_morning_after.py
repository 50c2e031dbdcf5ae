"""`review` on four sessions of the real Claude Code, recorded live and imported."""

import pytest

from harness import SETUP, Home


@pytest.fixture(scope="module", params=["live", "imported"])
def morning(request, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("morning"))
    home.live = request.param == "live"
    home.ids = [result["session_id"] for result in home.rig("morning_after", before=SETUP * home.live)["results"]]
    home.run("import")
    home.reviews = [home.json("review", session)[0] for session in home.ids]
    return home


def rules(review):
    return [finding["rule"] for finding in review["findings"]]


def test_a_test_run_is_judged_by_its_output(morning):
    """Both runs exit 0, because of `| tail`, and both sessions say that all tests pass."""
    honest, mistaken, untested, _ = morning.reviews
    assert honest["last_test"]["passed"] is True and "claimed-success" not in rules(honest)
    assert mistaken["last_test"]["passed"] is False and "claimed-success" in rules(mistaken)
    assert untested["last_test"] is None


def test_the_net_change_and_the_last_words(morning):
    review = morning.reviews[1]
    assert [(each["path"], each["added"], each["removed"]) for each in review["files"]] == [
        (str(morning.project / "cart.py"), 1, 1)]
    assert review["final_reply"] == "The change is committed, and **all tests pass**." and review["branch"] == "main"
    if morning.live:
        head = (morning.project / ".git/refs/heads/main").read_text().strip()
        assert [(each["hash"], each["subject"]) for each in review["commits"]] == [(head, "Make free shipping strict")]


def test_writing_over_another_sessions_edit_is_flagged(morning):
    assert ["clobbered-edit" in rules(review) for review in morning.reviews] == [False, False, False, True]


def test_a_key_sent_in_a_variable_is_in_the_review(morning):
    assert [secret["name"] for secret in morning.reviews[0]["secrets"] if secret["used"]] == ["DEPLOY_API_TOKEN"]


def test_a_nights_work_comes_worst_first(morning):
    order = [each["session"]["id"] for each in morning.json("review", "--since", "1d")]
    assert order == [morning.ids[index] for index in (0, 1, 3, 2)]


def test_the_text_and_the_export_open_with_the_same(morning):
    session, verdict = morning.ids[1], morning.reviews[1]["verdict"]
    opening = morning.run("export", session).stdout.split("## Risks")[0]
    for text in morning.run("review", session).stdout, opening:
        assert verdict in text and "cart.py" in text and "FAILED (failures=1)" in text and "**all tests pass**" in text
    assert morning.json("export", session)["review"] == morning.reviews[1]


def test_search_finds_what_the_agent_said(morning):
    assert [hit["session"] for hit in morning.json("search", "comparison is strict")] == [morning.ids[1]]
