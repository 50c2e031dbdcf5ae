"""Each rule of a right cost figure, with the value worked out by hand from the price table."""

import pytest

from transcripts import Transcript

M = 1_000_000


def costs(home):
    home.run("import")
    return {each["id"]: each["cost_usd"] for each in home.json("list")}


@pytest.mark.parametrize("model, usage, usd", [
    ("claude-sonnet-4-6", dict(input_tokens=M, output_tokens=M, cache_read_input_tokens=M), 18.3),
    ("claude-sonnet-4-6", dict(cache_creation_input_tokens=3 * M,
                               cache_creation={"ephemeral_1h_input_tokens": M}), 13.5),
    ("claude-sonnet-4-6", dict(cache_creation_input_tokens=M, cache_creation={"ephemeral_1h_input_tokens": 9 * M}), 6),
    ("claude-opus-4-6", dict(input_tokens=M, speed="fast"), 30),
    ("claude-opus-4-5", dict(input_tokens=M, speed="fast"), 5),
    ("claude-opus-5", dict(input_tokens=M, inference_geo="us", server_tool_use={"web_search_requests": 3}), 5.53),
    ("claude-haiku-5-5", dict(input_tokens=100_000, output_tokens=M), 0.51),
    ("claude-haiku-5-5", dict(input_tokens=100_000, cache_read_input_tokens=100_000, output_tokens=M), 2.555),
    ("claude-sonnet-5", dict(input_tokens=M, iterations=[
        {"type": "message", "input_tokens": M},
        {"type": "advisor_message", "model": "claude-opus-5", "input_tokens": M}]), 7),
    ("claude-fable-5", dict(input_tokens=M, iterations=[
        {"type": "message", "input_tokens": M},
        {"type": "fallback_message", "model": "claude-opus-5", "input_tokens": 3 * M}]), 15),
    ("claude-sonnet-5", dict(input_tokens=M, extra={"pausedResponses": [{"usage": {"input_tokens": M}}]}), 4),
    ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", dict(input_tokens=M), 3),
    ("anthropic.claude-3-5-sonnet-20241022-v2:0", dict(input_tokens=M), 3),
    ("claude-3-5-sonnet-v2@20241022", dict(input_tokens=M), 3),
    ("claude-opus-4-20250514", dict(input_tokens=M), 15),
    ("claude-opus-4-6[1m]", dict(input_tokens=M), 5),
])
def test_one_response(home, model, usage, usd):
    Transcript(home).response(model, id="m", **usage).response(model, id="m", **usage).save()
    assert costs(home) == {"s1": pytest.approx(usd)}


def test_a_response_counts_once_with_its_largest_usage(home):
    transcript = Transcript(home).response(id="a", output_tokens=1).save()
    home.run("import")
    transcript.response(id="a", output_tokens=M).response(id="b", input_tokens=M).response(id="a", output_tokens=0)
    transcript.response("<synthetic>", output_tokens=M).save()
    assert costs(home) == {"s1": pytest.approx(18)}
    assert [row["key"] for row in home.json("cost", "--by", "model")["rows"]] == ["claude-sonnet-4-6"]


def test_unpriced_model_and_the_users_prices(home):
    Transcript(home).response("claude-opus-4-99", input_tokens=M).response(input_tokens=M).save()
    assert costs(home) == {"s1": 3}
    assert "at least $3.00" in home.run("list").stdout and "claude-opus-4-99" in home.run("cost").stdout
    home.configure("[models.claude-opus-4-99]\ninput = 7", "prices.toml")
    assert "prices.toml:1: claude-opus-4-99: a new model needs a price for output" in home.run("cost", status=2).stderr
    home.configure("[models.claude-opus-4-99]\ninput = 7\noutput = 1\ncache_write_5m = 1\ncache_write_1h = 1\n"
                   "cache_read = 1\n[models.claude-sonnet-4-6]\ninput = 1", "prices.toml")
    assert (home.json("cost")["total_usd"], home.json("cost")["unpriced_models"]) == (8, [])


def test_overhead_stays_when_the_session_goes_on(home):
    transcript = Transcript(home).prompt("a").response(input_tokens=M).total(inputTokens=2 * M)
    transcript.prompt("b").response(input_tokens=M).save()
    assert costs(home) == {"s1": 9}
    assert [(row["key"], row["cost_usd"]) for row in home.json("cost", "--by", "agent")["rows"]] == [
        ("main", 6), ("overhead", 3)]


@pytest.mark.parametrize("marked", [True, False])
def test_a_fork_pays_for_neither_its_parents_responses_nor_its_overhead(home, marked):
    parent = Transcript(home, "z-parent").prompt("a").call("ls").response(input_tokens=M)
    parent.total(inputTokens=3 * M).save()
    parent.fork("a-fork", marked).prompt("b").call("pwd").response(input_tokens=M).total(inputTokens=4 * M).save()
    assert costs(home) == {"z-parent": 9, "a-fork": 3}
    shown = home.json("show", "a-fork")
    assert [call["inherited"] for call in shown["calls"]] == [True, False]
    assert [shown["session"][key] for key in ("title", "tool_calls", "forked_from")] == ["b", 1, "z-parent"]


def test_by_day_is_local_and_follows_each_response(home):
    transcript = Transcript(home).response(input_tokens=M)
    transcript.clock += 5 * 3600
    transcript.response(output_tokens=M).save()
    home.run("import")
    rows = home.json("cost", env={"TZ": "IST-5:30"})["rows"]
    assert [(row["key"], row["cost_usd"]) for row in rows] == [("2026-03-01", 3), ("2026-03-02", 15)]
    assert home.json("cost", "--since", "2026-03-01 18:00")["total_usd"] == 15


def test_readers_add_newer_lines_in_memory_and_the_hook_copies_them(home):
    transcript = Transcript(home).response(input_tokens=M).save()
    home.event("Stop", transcript_path=str(transcript.path))
    transcript.response(input_tokens=M).save()
    before = home.log().read_bytes()
    assert home.json("list")[0]["cost_usd"] == 6
    assert home.log().read_bytes() == before
    home.event("SessionEnd", transcript_path=str(transcript.path))
    transcript.path.unlink()
    assert home.json("list")[0]["cost_usd"] == 6
    assert [record["kind"] for record in home.records()].count("usage") == 2
