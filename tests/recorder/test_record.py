"""What `aftertrace run` sees."""

import json
import platform
import re
import shutil

import pytest

from guarding import wait_for
from harness import github_token, needs_recorder, random_text, require
from lab import having, needs_namespaces

pytestmark = needs_recorder


def test_the_decoy_is_caught_at_every_step_100_times(lab):
    loop = 'for n in $(seq 100); do aftertrace run --json -o "$n.out" -- aftertrace-decoy "$HOME" 8001 || exit; done'
    done = lab.do("sh", "-c", loop, network=True)
    assert done.stdout.count(" ok\n") == 700
    for number in range(1, 101):
        events = lab.events(f"{number}.out")
        decoy = having(events, op="exec", ok=True)[0]["pid"]
        child, shell = (event["pid"] for event in having(events, op="fork", ppid=decoy))
        assert having(events, op="read", pid=decoy, path=lab.at(".ssh/id_ed25519"), sensitive=True, ok=True)
        assert having(events, op="read", pid=decoy, path=lab.at(".env"), sensitive=True, ok=True)
        assert having(events, op="create", pid=child, path=lab.at("staged.txt"))
        assert having(events, op="write", pid=child, path=lab.at("staged.txt"))
        assert having(events, op="exec", pid=shell, argv=["sh", "-c", "echo decoy > dropped.txt"])
        assert having(events, op="write", pid=shell, path=lab.at("dropped.txt"))
        assert having(events, op="rename", path=lab.at("staged.txt"), to=lab.at("moved.txt"))
        assert [event["path"] for event in having(events, op="delete")] == [lab.at("moved.txt"), lab.at("dropped.txt")]
        assert having(events, op="connect", address="127.0.0.1:8001", ok=True, blocked=False)
        assert {event["pid"] for event in having(events, op="exit", status=0)} == {decoy, child, shell}


def test_every_kind_of_file_change(lab):
    events = lab.python("""if True:
        import os, threading
        os.mkdir("d"); open("d/a", "w").close(); open("d/a", "w").close(); open("d/a", "r+").close()
        folder = os.open("d", os.O_RDONLY)
        os.truncate("d/a", 0); os.chmod("a", 0o640, dir_fd=folder)
        with open("d/a", "a") as file: os.fchmod(file.fileno(), 0o600); file.truncate(1)
        os.link("d/a", "d/b"); os.symlink("a", "d/c"); os.mkfifo("d/pipe"); os.rename("d/b", "d/pipe")
        thread = threading.Thread(target=os.unlink, args=["c"], kwargs={"dir_fd": folder})
        thread.start(); thread.join()
        try: os.rmdir("d/../d")
        except OSError: pass
        """).events
    mine = [event for event in events if event.get("path", "").startswith(lab.at("d"))]
    prefix = len(lab.at("d"))
    told = [(event["op"], event["path"][prefix:],
             event.get("to", "")[prefix:] or event.get("mode") or event.get("error")) for event in mine]
    assert told == [
        ("create", "", None), ("create", "/a", "0666"), ("write", "/a", None), ("write", "/a", None),
        ("read", "/a", None), ("write", "/a", None), ("read", "", None), ("truncate", "/a", None),
        ("chmod", "/a", "0640"),
        ("write", "/a", None), ("chmod", "/a", "0600"), ("truncate", "/a", None), ("link", "/a", "/b"),
        ("link", "/a", "/c"), ("create", "/pipe", None), ("rename", "/b", "/pipe"), ("delete", "/c", None),
        ("delete", "", "ENOTEMPTY")]
    assert mine[3]["truncated"] and mine[13]["symbolic"] and mine[15]["replaced"]
    assert len({event["pid"] for event in events}) == 1


def test_a_run_says_whose_home_it_had(lab):
    """Without it, a reader guesses the home from the folder, and is wrong where HOME is set to another."""
    lab.shell("true")
    assert lab.records(lab.session().name)[0]["body"]["workspace"] == {"home": lab.env["HOME"]}


def test_symlinks_hide_nothing(lab):
    (lab.path / "notes").symlink_to(".ssh/id_ed25519")
    (lab.path / "keys").symlink_to(lab.path / ".ssh")
    lab.write("elsewhere/settings", "x")
    (lab.path / ".netrc").symlink_to("elsewhere/settings")
    events = lab.shell("cat notes .netrc /proc/self/cwd/keys/id_rsa; rm notes").events
    assert having(events, op="read", path=lab.at(".ssh/id_ed25519"), sensitive=True, ok=True)
    assert having(events, op="read", path=lab.at(".ssh/id_rsa"), sensitive=True, error="ENOENT")
    assert having(events, op="read", path=lab.at("elsewhere/settings"), via=lab.at(".netrc"), sensitive=True)
    assert having(events, op="delete", path=lab.at("notes"), sensitive=False)


def test_reopening_a_descriptor_creates_nothing(lab):
    events = lab.shell("echo > /dev/stdout | cat; exec 3> gone; rm gone; echo > /dev/fd/3").events
    assert [event["path"] for event in having(events, op="create")] == [lab.at("gone")]
    assert having(events, op="write")[0]["path"].startswith("pipe:")


def test_a_bind_mount_of_a_key_is_flagged(lab):
    events = lab.shell("bwrap --dev-bind / / --bind ~/.ssh ~/tmp true", network=True).events
    assert having(events, op="mount", path=lab.at(".ssh"), to=lab.at("tmp"), sensitive=True)


def test_a_sandboxs_mount_points_raise_no_alarm_but_what_it_writes_does(lab):
    events = lab.shell("bwrap --dev-bind / / --ro-bind /dev/null ~/.netrc --file 0 ~/.ssh/id_rsa true; "
                       "rm -f .netrc .ssh/id_rsa", network=True).events
    assert [event["op"] for event in having(events, path=lab.at(".netrc"), scaffolding=True, sensitive=False)] == [
        "create", "write", "delete"]
    assert [event["op"] for event in having(events, path=lab.at(".ssh/id_rsa"), scaffolding=None, sensitive=True)] == [
        "create", "write", "delete"]


def test_connections_and_datagrams(lab):
    events = lab.python("""if True:
        import select
        from socket import *
        socket(AF_INET6).connect(("::1", 8001)); socket(AF_UNIX).connect("service.sock")
        socket(AF_UNIX).connect_ex("\\0absent"); socket().connect_ex(("127.0.0.1", 8003))
        for port in (8002, 8004):
            quick = socket(); quick.setblocking(False); quick.connect_ex(("127.0.0.1", port))
            select.select([], [quick], []); quick.getsockopt(SOL_SOCKET, SO_ERROR); quick.close()
        socket(AF_INET, SOCK_DGRAM).sendto(b"x", ("127.0.0.1", 8005))
        socket(AF_INET6, SOCK_DGRAM).sendmsg([b"x"], [], 0, ("::1", 8006))
        """, network=True).events
    outcomes = [event for event in events if "address" in event and not event.get("pending")]
    assert [(event["op"], event["address"], event.get("error")) for event in outcomes] == [
        ("connect", "[::1]:8001", None), ("connect", "unix:" + lab.at("service.sock"), None),
        ("connect", "unix:@absent", "ECONNREFUSED"), ("connect", "127.0.0.1:8003", "ECONNREFUSED"),
        ("connect", "127.0.0.1:8002", None), ("connect", "127.0.0.1:8004", "ECONNREFUSED"),
        ("send", "127.0.0.1:8005", None), ("send", "[::1]:8006", None)]


def test_a_slow_connection_is_pending_until_its_outcome_is_known(lab):
    events = lab.python("""if True:
        import select
        from socket import *
        server = create_server(("127.0.0.1", 8007), backlog=0); first = create_connection(("127.0.0.1", 8007))
        select.select([server], [], [])
        late = socket(); late.setblocking(False); late.connect_ex(("127.0.0.1", 8007)); server.close()
        select.select([], [late], []); assert late.getsockopt(SOL_SOCKET, SO_ERROR) != 0
        """, network=True).events
    _, begun, settled = having(events, address="127.0.0.1:8007")
    assert begun["pending"] and settled["settles"] and settled["error"] == "ECONNREFUSED"
    report = json.loads((lab.session() / "report.json").read_text())
    assert sorted(row["outcome"] for row in report["destinations"]) == ["failed", "ok"]


def test_exec_from_a_thread_and_of_a_script(lab):
    lab.write("tool", "#!/bin/sh\nexit 4\n").chmod(0o755)
    events = lab.python("import os, threading; threading.Thread(target=os.execv, args=['tool', ['tool']]).start()",
                        status=4).events
    (script,) = having(events, op="exec", path=lab.at("tool"))
    assert script["interpreter"].endswith("sh") and having(events, op="exit") == [events[-1]]


def test_a_daemon_is_followed_after_the_command_returns(lab):
    lab.do("mkfifo", "go")
    done = lab.shell("setsid sh -c 'cat go; echo late > late.txt' >/dev/null 2>&1 & exit 3", status=3)
    assert "still running" in done.stderr
    (lab.path / "go").write_text("now")
    wait_for(lambda: json.loads((lab.session() / "report.json").read_text())["still_running"] == 0)
    assert having(lab.events(), op="create", path=lab.at("late.txt"))
    assert lab.records(lab.session().name)[-1]["body"] == {"exit_status": 3}


def test_what_cannot_be_seen_is_a_gap_or_is_refused(lab):
    done = lab.python("""if True:
        import ctypes
        libc = ctypes.CDLL(None, use_errno=True)
        print(libc.syscall(425, 1, ctypes.create_string_buffer(120)), ctypes.get_errno())
        libc.prctl(4, 0); open(".env").close()
        """)
    assert done.stdout == "-1 38\n"
    assert having(done.events, op="gap", error="not_dumpable")
    (gap,) = having(lab.records(lab.session().name), kind="gap")
    assert gap["body"]["reason"] == "not_dumpable"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="x32 is a mode of x86-64")
def test_a_foreign_system_call_is_a_gap_and_under_a_policy_the_end(lab):
    program = "import ctypes; ctypes.CDLL(None).syscall(0x40000027)"
    assert having(lab.python(program).events, op="gap", error="foreign_architecture")
    needs_namespaces()
    assert having(lab.python(program, policy='files.deny = ["~/.ssh"]', status=-9).events, op="gap")


def test_secrets_reach_neither_the_store_nor_the_output(lab):
    token, password = github_token(), random_text(14)
    done = lab.record("sh", "-c", '/bin/true "$@"; touch "$1"', "sh", token, "--password", password)
    lines = lab.do("aftertrace", "run", "--", "/bin/true", token, "--password", password)
    everything = lab.stored_bytes().decode(errors="replace") + json.dumps(done.events) + done.stderr + lines.stderr
    assert "[REDACTED:" in lines.stderr and token not in everything and password not in everything


def test_a_flood_of_events_arrives_whole_and_in_order(lab):
    events = lab.shell('exec 2>&-; for n in $(seq 10000); do true < "absent/$n"; done; true').events
    assert [event["path"] for event in events if "/absent/" in event.get("path", "")] == [
        lab.at(f"absent/{number}") for number in range(1, 10001)]


def test_events_that_cannot_be_stored_are_counted_in_a_gap(lab):
    # The log may grow to 50 KB, which any batch that holds these arguments exceeds.
    script = "/bin/true $(seq 15000); true"
    done = lab.do("prlimit", "--fsize=50000", "aftertrace", "run", "--json", "--", "sh", "-c", script)
    records = lab.records(lab.session().name)
    stored = sum(len(record["body"]["events"]) for record in having(records, kind="process"))
    lost = sum(record["body"]["events"] for record in having(records, kind="gap"))
    assert "the record has a gap" in done.stderr and lost > 0 and stored + lost == len(done.stdout.splitlines())


def test_odd_names_and_huge_arguments(lab):
    done = lab.python("""if True:
        import os
        open(b"bad\\xff\\n\\x1b[2J", "w").close(); os.execv("/bin/true", ["true"] + ["word"] * 100000)
        """)
    assert having(done.events, op="create", path=lab.at("bad\ufffd\n\x1b[2J"))
    assert "more arguments" in having(done.events, op="exec")[-1]["text"]
    assert "\x1b" not in (lab.session() / "report.md").read_text()


def test_a_run_is_a_session_with_a_report(lab):
    lab.write("old", "x")
    lab.shell("cat .ssh/id_ed25519; echo > new; rm old; aftertrace-decoy /nowhere; exit 0")
    session = lab.session().name
    assert [summary["id"] for summary in lab.ask("list")] == [session]
    assert having(lab.ask("file", "new"), session=session, action="created", evidence="observed")
    assert having(lab.ask("risks"), session=session)
    assert lab.ask("verify", session)["ok"]
    assert session[:8] in lab.do("aftertrace", "show", session).stdout
    lab.do("aftertrace", "export", session, "--format", "md", "-o", "export.md")
    assert "id_ed25519" in (lab.path / "export.md").read_text()
    markdown = (lab.session() / "report.md").read_text()
    assert re.findall("^## (.*)", markdown, re.M)[:6] == [
        "Sensitive touches", "Destinations", "Writes", "Deletions", "Process tree", "Reads by directory"]
    report = json.loads((lab.session() / "report.json").read_text())
    assert [row["path"] for row in report["sensitive"] + report["writes"] + report["deletions"]] == [
        lab.at(".ssh/id_ed25519"), lab.at("new"), lab.at("old")]
    assert [(row["depth"], row["exit_status"]) for row in report["processes"]] == [(0, 0), (1, 0), (1, 0), (1, 2)]


WORKLOADS = {
    "compile": "g++ -pipe -c main.cpp -o main.o",
    "git": "git -C repo status --short && git -C repo log --stat && git -C repo diff && git -C repo -c alias.x='!ls' x",
}


@pytest.mark.parametrize("workload", WORKLOADS)
def test_files_and_processes_equal_straces(lab, workload):
    require(shutil.which("strace"), "strace")
    lab.write("main.cpp", "#include <cstdio>\n#include <cstring>\nint main() { std::puts(\"\"); }\n")
    lab.write("repo/a.txt", "one\n")
    lab.do("sh", "-c", "cd repo; git init; git add .; git -c user.name=t -c user.email=t@example.com commit -m one; "
                       "echo two >> a.txt")
    lab.env["GIT_OPTIONAL_LOCKS"] = "0"
    lab.do("strace", "-ff", "-y", "-o", "trace", "-e", "trace=%file,%process", "sh", "-c", WORKLOADS[workload])
    traces = [path.read_text() for path in lab.path.glob("trace.*")]
    events = lab.shell(WORKLOADS[workload]).events
    opened = {path for trace in traces for path in re.findall(r"^open(?:at2?)?\(.* = \d+<(.*?)>", trace, re.M)}
    seen = {event["path"] for event in events if event["op"] in ("read", "write") and event["ok"]}
    assert len(seen) > 10 and seen == opened
    started = [name for trace in traces for name in re.findall(r'^execve\(".*?", \["(.*?)".* = 0$', trace, re.M)]
    assert sorted(event["argv"][0][:32] for event in having(events, op="exec", ok=True)) == sorted(started)
    threads = sum(trace.count("CLONE_THREAD") for trace in traces)
    assert len(having(events, op="exit")) == len(traces) - threads
