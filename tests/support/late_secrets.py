"""Values that are recorded first, and turn out to be secrets later."""

import json
import string

from harness import random_text

READERS = [["list"], ["list", "--json"], ["show", "s1"], ["show", "s1", "--json"], ["search", "bin/"],
           ["search", "bin/", "--json"], ["risks", "--json"], ["secrets", "--json"], ["files", "s1"],
           ["export", "s1", "--format", "md"], ["export", "s1", "--format", "json"]]


def late_value():
    """Surely random-looking, and of no vendor's shape."""
    return "".join(random_text(3) + random_text(1, string.digits) for _ in range(8))


def print_value(home, value, session="s1"):
    """A whole turn in which nothing gives the value away."""
    home.event("UserPromptSubmit", session, prompt="log in")
    home.bash("./bin/login", f"{value}\n", session=session)
    home.bash(f"./bin/try {value}", "fine", session=session)
    home.event("Stop", session)
    assert value.encode() in home.log(session).read_bytes()


def name_value(home, value, session="s2"):
    """One call, in mid-turn, that does."""
    home.bash(f"export API_TOKEN={value}", session=session)


def sweep(home, session):
    """Ends turns until the whole store has been looked at."""
    for _ in range(200):
        home.event("Stop", session)
        if json.loads((home.store / "sweep.json").read_text())["done"]:
            return
