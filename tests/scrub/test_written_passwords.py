"""A password that could be a name or a sentence cannot be scrubbed, so once it is known readers hide it for good."""

import pytest
from late_secrets import READERS, print_value, sweep
from situations import GENERATOR, SHAPES

WRITTEN = {
    "with a capital": lambda: SHAPES["chosen"]().strip("!"),
    "lower case": lambda: SHAPES["chosen"]().lower().strip("!"),
    "a passphrase": SHAPES["words"],
    "with spaces": lambda: SHAPES["words"]().replace("-", " "),
}


def learnt_late(home, shape):
    GENERATOR.seed(shape)
    value = (WRITTEN | SHAPES)[shape]()
    home.bash("cat big.txt", "some words\n" * 2900)
    home.bash("cat big.txt", "more words\n" * 2900)
    home.bash(f"./bin/try '{value}'", f"welcome, {value}\n")
    home.event("Stop")
    assert value in home.run("show", "s1", "--json").stdout
    home.bash("cat .env", f'DB_PASSWORD="{value}"\n', session="s2")
    return value


def printers_of(home, value):
    return [command for command in READERS if value in home.run(*command).stdout]


@pytest.mark.parametrize("shape", WRITTEN)
def test_no_reader_prints_it_before_or_after_the_sweep(home, shape):
    value = learnt_late(home, shape)
    before = home.log().read_bytes()
    assert printers_of(home, value) == []
    sweep(home, "s2")
    assert printers_of(home, value) == []
    for cached in (home.store / "cache").iterdir():
        cached.unlink()
    assert printers_of(home, value) == [] and "./bin/try '[REDACTED:known:" in home.run("show", "s1").stdout
    assert home.log().read_bytes() == before and home.json("verify")["ok"]


def test_scrub_says_where_it_is_still_on_disk(home):
    value = learnt_late(home, "lower case")
    assert home.json("scrub") == {"sessions": 0, "records": 0, "files": 0, "hidden": ["s1"], "problems": []}
    assert "still on disk in 1 session: s1" in home.run("scrub").stdout
    assert printers_of(home, value) == []


def test_stdin_takes_one(home):
    value = WRITTEN["a passphrase"]()
    print_value(home, value)
    assert home.json("scrub", "--stdin", input=f"PASSPHRASE={value}\n")["hidden"] == ["s1"]
    assert printers_of(home, value) == []


def test_no_bundle_discloses_it(home):
    value = learnt_late(home, "lower case")
    refusal = home.run("export", "s1", "--format", "bundle", "--disclose", status=2)
    assert "Without --disclose" in refusal.stderr and value not in refusal.stdout + refusal.stderr
    assert value not in home.run("export", "s1", "--format", "bundle").stdout


def test_a_person_can_bring_it_back(home):
    value = learnt_late(home, "a passphrase")
    home.run("scrub")
    home.run("resolve", home.json("secrets")[0]["fingerprint"], "--as", "not-secret")
    assert value in home.run("show", "s1").stdout


def test_a_password_with_a_capital_and_a_symbol_leaves_the_disk(home):
    value = learnt_late(home, "chosen")
    sweep(home, "s2")
    assert value.encode() not in home.stored_bytes() and home.json("verify")["ok"]
    assert "./bin/try '[REDACTED:known:" in home.run("show", "s1").stdout and home.json("scrub")["hidden"] == []


@pytest.mark.parametrize("name", ["deploy@prod01", "customers2024", "Reports2024"])
def test_a_name_cannot_be_erased_by_calling_it_a_password(home, name):
    home.bash(f"./bin/drop {name}")
    before = home.log().read_bytes()
    home.bash("cat .env", f'DB_PASSWORD="{name}"\n', session="s2")
    home.run("scrub")
    assert home.log().read_bytes() == before


def test_a_short_random_password_does_leave_the_disk(home):
    value = "".join(map(GENERATOR.choice, ("XZQ", "3579", "kqz", "#%", "JWV", "248", "xjw", "QZ", "79")))
    print_value(home, value)
    assert home.json("scrub", "--stdin", input=value)["records"] == 3
    assert value.encode() not in home.stored_bytes() and home.json("verify")["ok"]


@pytest.mark.parametrize("wrap", ["{}", "bash -c '{}'"])
def test_a_command_cannot_be_hidden_by_calling_it_a_passphrase(home, wrap):
    command = "git push --force origin main"
    home.bash(wrap.format(command))
    home.bash("cat .env", f'DB_PASSWORD="{command}"\n', session="s2")
    home.bash(wrap.format(command), session="s3")
    home.run("scrub")
    assert all(command in home.run("show", session).stdout for session in ("s1", "s3"))
