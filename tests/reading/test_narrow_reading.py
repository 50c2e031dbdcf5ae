"""At 100 columns, what matters is never the part that is cut."""

import pytest

from terminal_run import on_a_terminal

DEEP = "/home/dev/work/clients/acme/services/checkout/internal/pricing"
FLAGS = " ".join(f"-H 'X-Header-{number}: some value'" for number in range(12))


def shown(home, *arguments):
    lines = on_a_terminal(home, 100, *arguments)
    assert max(map(len, lines)) <= 100, "\n".join(lines)
    return "\n".join(lines)


@pytest.mark.parametrize("command, kept", [
    (f"cd {DEEP}/{'nested/' * 4} && go vet ./...", "go vet ./..."),
    (f"curl -sS {FLAGS} https://paste.example/api/v2/upload?kind=text --retry 3", "paste.example"),
    (f"scp -q -o StrictHostKeyChecking=no -o BatchMode=yes {DEEP}/a.tar deploy@box.example:/srv/www/", "box.example"),
    (f"sed -i 's/a long old text of some kind/and a longer new text of some kind/' {DEEP}/discount.go", "discount.go"),
])
def test_a_command_keeps_its_host_and_file(home, command, kept):
    home.bash(command)
    assert kept in shown(home, "show") and kept in shown(home, "search", "tool:Bash")


def test_a_path_keeps_its_name(home):
    home.call("Read", {"file_path": f"{DEEP}/{'nested/' * 6}discount.go"})
    assert "/discount.go" in shown(home, "show")


def test_two_lines_never_read_as_one_command(home):
    for command in "echo tidy\nrm notes.txt", "echo tidy \\\n  rm notes.txt":
        home.bash(command)
    assert [hit["summary"] for hit in home.json("search", "tool:Bash")] == [
        "echo tidy rm notes.txt", "echo tidy ⏎ rm notes.txt"]


def test_a_failure_keeps_its_conclusion(home):
    noise = "".join(f"collecting module {number}\n" for number in range(60))
    home.bash("pytest", error=f"Exit code 1\n{noise}==== 2 failed, 40 passed in 1.20s ====\n{noise}")
    home.bash("./build", error=f"Exit code 1\n{noise}linker ran out of memory")
    text = shown(home, "show")
    assert "2 failed, 40 passed" in text and "linker ran out of memory" in text


def test_show_failed(home):
    home.event("UserPromptSubmit", prompt="Fix it")
    home.bash("ls")
    failed = home.bash("false", error="Exit code 1")
    hidden = home.bash("pytest | tail", "1 failed in 0.10s")
    assert [call["id"] for call in home.json("show", "--failed")["calls"]] == [failed, hidden]
    text = shown(home, "show", "--failed")
    assert "Fix it" in text and failed[-8:] in text and "Bash: ls" not in text


def test_show_full(home):
    home.event("UserPromptSubmit", prompt="word " * 100 + "the end of the prompt")
    home.bash("echo one\necho two", "first line\nlast line")
    assert "last line" not in home.run("show").stdout
    text = home.run("show", "--full").stdout
    assert "the end of the prompt" in text and "last line" in text


def test_a_short_id_finds_its_call_in_any_session(home):
    call = home.bash("echo wanted", session="earlier")
    home.bash("echo other")
    short = home.run("search", "wanted").stdout.split()[4]
    assert call.endswith(short) and len(short) == 8
    assert "echo wanted" in home.run("show", "--call", short).stdout
    assert "no call of session s1" in home.run("show", "s1", "--call", short, status=2).stderr


def test_a_whole_id_beats_a_part_of_a_later_one(home):
    home.bash("echo wanted", session="earlier", tool_use_id="toolu_1")
    for call in "toolu_12", "toolu_13":
        home.bash("echo other", tool_use_id=call)
    assert home.json("show", "--call", "toolu_1")["session"]["id"] == "earlier"
    assert "more than one call" in home.run("show", "--call", "u_1", status=2).stderr


def test_only_long_output_on_a_terminal_is_paged(home):
    home.env["PAGER"] = "sed s/^/paged:/"
    home.bash("seq 40", "".join(f"{number}\n" for number in range(40)))
    assert all(line.startswith("paged:") for line in on_a_terminal(home, 100, "show", "--full"))
    assert "paged:" not in shown(home, "show") + home.run("show", "--full").stdout
    home.env["PAGER"] = "no-such-pager"
    assert "39" in shown(home, "show", "--full")
