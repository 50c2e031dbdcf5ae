"""Two sessions and a person edit, move and delete at random. AFTERTRACE_SEEDS=N tries more seeds."""

import os
import random

import pytest

from checkout import Checkout
from harness import SANITIZED

SEEDS = range(int(os.environ.get("AFTERTRACE_SEEDS", 1 if SANITIZED else 4)))
STEPS = 24


class Work:
    """Every line is unique, and the person's start with "person"."""

    def __init__(self, home, seed):
        self.random, self.count = random.Random(seed), 0
        self.shop = Checkout(home, {f"{folder}/f{n}": self.lines("start", 12) for folder in "ab" for n in range(2)})
        for name in "a/f0", "untracked", "b/deep/untracked":
            self.shop.write(name, self.lines("start", 12))
        self.calls = []

    def lines(self, who, count):
        self.count += count
        return "".join(f"{who} {number}\n" for number in range(self.count - count, self.count))

    def files(self):
        return sorted(name for name, (_, content) in self.shop.state().items() if content is not False)

    def new_name(self):
        self.count += 1
        return f"{self.random.choice(['a', 'b/deep', 'c', 'c/d'])}/n{self.count}"

    def edited(self, name, who):
        lines = self.shop.text(name).splitlines(keepends=True)
        at = self.random.randrange(len(lines) + 1)
        lines[at:at + self.random.randrange(3)] = [self.lines(who, self.random.randint(1, 2))]
        return "".join(lines)

    def agent_step(self, session):
        name, new = self.random.choice(self.files() or [None]), self.new_name()
        kinds = ["create", "write", "script", "script", "move", "delete", "chmod"]
        kind = self.random.choice(kinds) if name else "create"
        if kind == "write":
            self.calls.append(self.shop.agent_writes(name, self.edited(name, session), session))
            return
        self.shop.home.write("text", self.edited(name, session) if kind == "script" else self.lines(session, 5))
        folder = f"mkdir -p {os.path.dirname(new)}"
        self.shop.home.write("step.sh", {"script": f"cat ../text > {name}", "move": f"{folder}; mv {name} {new}",
                                         "delete": f"rm {name}", "create": f"{folder}; cp ../text {new}",
                                         "chmod": f"chmod +x {name}"}[kind])
        self.calls.append(self.shop.agent("sh ../step.sh", session))

    def person_step(self, may_collide):
        """Without collisions, the person only makes files, which the sessions then go on to change."""
        name = self.random.choice(self.files() or [None])
        if name is None or self.random.random() < 0.3:
            self.shop.write(f"mine{self.count}", self.lines("person", 3))
        elif may_collide:
            self.shop.write(name, self.edited(name, "person"))

    def persons_lines(self):
        return {line for name in self.files() for line in self.shop.text(name).splitlines() if "person" in line}


@pytest.mark.parametrize("seed", SEEDS)
def test_undoing_everything_restores_the_start_and_redoing_it_the_end(home, seed):
    work = Work(home, seed)
    expected = work.shop.state()
    for _ in range(STEPS):
        work.agent_step(work.random.choice(["s1", "s2"]))
        before = work.shop.state()
        work.person_step(may_collide=False)
        expected |= {name: file for name, file in work.shop.state().items() if name not in before}
    end, undos = work.shop.state(), 0
    for call in reversed(work.calls):
        before = work.shop.state()
        assert work.shop.undo("--call", call)[0] == 0
        undos += work.shop.state() != before
    assert work.shop.state() == expected
    for _ in range(undos):
        assert work.shop.undo("--redo")[0] == 0
    assert work.shop.state() == end


@pytest.mark.parametrize("seed", SEEDS)
def test_no_line_of_the_persons_is_lost_whatever_collides(home, seed):
    work = Work(home, seed)
    for _ in range(STEPS):
        work.agent_step(work.random.choice(["s1", "s2"]))
        work.person_step(may_collide=True)
    end, persons, undos = work.shop.state(), work.persons_lines(), 0
    for session in work.random.sample(["s1", "s2"], 2):
        before = work.shop.state()
        work.shop.undo(session)
        undos += work.shop.state() != before
        assert work.persons_lines() >= persons
    for _ in range(undos):
        assert work.shop.undo("--redo")[0] == 0
    assert work.shop.state() == end
