"""Help, ordinary slips, and narrow terminals."""

import os

import pytest

from harness import ROOT, needs_recorder
from terminal_run import on_a_terminal

COMMANDS = sorted(path.stem for path in (ROOT / "capture/cli/commands").glob("*.cpp"))


@pytest.mark.parametrize("typed, complaint", [
    ("lst", "did you mean `list`"),
    ("approve 3fa9", "did you mean `approvals approve`"),
    ("--json list", "the command comes before"),
    ("list --sinse 2h", "did you mean --since?"),
    ("list --nonsense", "aftertrace list --help"),
    ("list --since 2 hours ago", 'did not expect "hours ago"'),
    ("cost --by", "--by needs a value"),
    ("cost --by week", "one of day, project, model, session, agent"),
    ("check --cost-ceiling lots", "--cost-ceiling: expected a number"),
    ("file", "PATH is required"),
    ("files config/production.yml", "use `aftertrace file`"),
    ("risks --rule secret-snet", "did you mean `secret-sent`"),
    ("search risk:secret-snet", "did you mean `secret-sent`"),
    ("setup --remove --guard", "--write --no-guard"),
    ("import notes.txt", "not a transcript"),
])
def test_slips_are_explained(home, typed, complaint):
    home.bash("true")
    home.write("notes.txt", "hello\n")
    assert complaint in home.run(*typed.split(), status=2).stderr


def test_version(home):
    assert home.run("--version").stdout == home.run("version").stdout
    assert home.run("--version").stdout.startswith("aftertrace 1.")


def test_a_query_may_hold_dashes(home):
    wanted = home.bash("rm -rf build")
    home.call("Read", {"file_path": "/srv/rm -rf"})
    assert [hit["call"] for hit in home.json("search", "rm", "-rf", "-tool:Read", "-n", "5")] == [wanted]


@needs_recorder
def test_what_follows_the_command_of_run_is_its_own(home):
    assert home.run("run", "-o", "/dev/null", "echo", "--json", "-h", "--", "[a,b]").stdout == "--json -h -- [a,b]\n"


@needs_recorder
def test_show_puts_each_process_under_its_parent(home):
    for name in "ready", "go":
        os.mkfifo(home.path / name)
    script = "sh -c 'echo > ready; read _ < go; /bin/echo late; :' & read _ < ready; /bin/echo early; echo > go; wait"
    home.run("run", "-o", "/dev/null", "--", "sh", "-c", script)
    inner, late, early = [line[21:] for line in home.run("show").stdout.splitlines()[-3:]]
    assert (inner[:7], late, early) == ("  sh -c", "    /bin/echo late", "  /bin/echo early")


def test_one_session_is_chosen_the_same_way_everywhere(home):
    home.bash("rm -rf /srv/data", session="risky")
    home.bash("true", session="calm")
    for command in "risks", "secrets", "cost":
        assert home.json(command, "risky") == home.json(command, "--session", "risky")
    assert home.json("risks", "risky") and not home.json("risks", "--session", "calm")
    assert home.json("show")["session"]["id"] == "calm"
    assert [each["id"] for each in home.json("list", "-n", "1")] == ["calm"]


def test_a_symlink_leads_to_the_recorded_path(home):
    home.write("shop/a.txt", "")
    (home.path / "link").symlink_to(home.project)
    home.bash("cat a.txt")
    assert len(home.json("file", home.path / "link/a.txt")) == 1
    assert len(home.json("list", "--project", home.path / "link")) == 1


def test_a_bundle_is_told_by_its_name(home):
    home.bash("echo private")
    assert "as bundle, without its content" in home.run("export", "-o", "incident.bundle").stdout
    assert "private" not in (home.path / "incident.bundle").read_text()


def test_the_hook_typed_by_hand_records_nothing(home):
    assert "setup --write" in "".join(on_a_terminal(home, 80, "hook"))
    assert not home.store.exists()


@pytest.mark.parametrize("columns", [80, 120])
def test_output_fits_the_terminal(home, columns):
    home.env["AFTERTRACE_DIR"] = home.json("demo")["store"]
    for arguments in ["list"], ["show"], ["files", "--changes"], ["cost", "--by", "session"], ["--help"]:
        lines = on_a_terminal(home, columns, *arguments)
        assert len(lines) > 2 and max(map(len, lines)) <= columns, "\n".join(lines)
    assert "critical secret-sent" in on_a_terminal(home, columns, "list")[1]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_and_explains_every_option(home, command):
    summary, usage, options, *_ = home.run(command, "--help").stdout.split("\n\n")
    assert summary and usage.startswith(f"Usage: aftertrace {command} ")
    assert all(len(line) <= 100 and "  " in line[2:] for line in options.splitlines())
