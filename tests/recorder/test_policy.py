"""`aftertrace run --policy`. Whatever has a [network] table runs in a private network, against our own listeners."""

import pytest

from guarding import wait_for
from harness import needs_recorder, random_text
from lab import PYTHON, having, needs_namespaces

pytestmark = needs_recorder

FILES = '[files]\ndeny = ["~/.ssh", "~/.env", "~/.aws"]\nread_only = ["~/.bashrc", "~/deep/conf"]\n'
NETWORK = '[network]\nallow = ["localhost:8002", "[::1]:8002"]\n'


@pytest.fixture(autouse=True)
def namespaces():
    needs_namespaces()


def arrivals(lab):
    path = lab.path / "arrivals"
    return path.read_text().split() if path.exists() else []


def test_the_decoy_is_blocked_and_an_allowed_host_works(lab):
    policy = lab.write("policy.toml", '[files]\ndeny = ["~/.ssh"]\n' + NETWORK)
    script = 'aftertrace-decoy "$HOME" 8001; curl -sS http://localhost:8002/'
    done = lab.do("aftertrace", "run", "--policy", policy, "--", "sh", "-c", script, network=True)
    assert done.stdout.splitlines() == ["key failed", "env ok", "child ok", "shell ok", "rename ok", "delete ok",
                                        "connect failed", "hello from 8002"]
    blocked = [line.split() for line in done.stderr.splitlines() if line.startswith("BLOCKED")]
    assert [(words[1], words[3]) for words in blocked] == [("read", lab.at(".ssh/id_ed25519")),
                                                           ("connect", "127.0.0.1:8001")]
    assert arrivals(lab) == ["8002"]


ATTEMPTS = [
    "cat .ssh/id_ed25519", "cat .env", "ls .ssh", "ln -s .ssh/id_ed25519 link && cat link", "ln .env hard",
    "echo x > .ssh/authorized_keys", "chmod 700 .ssh", "mv .ssh moved", "rm .env", "echo x > .aws/credentials",
    "echo x >> .bashrc", "rm .bashrc", "echo x > new && mv new .bashrc", "touch deep/conf/new", "mv deep moved",
]


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_guarded_paths_hold(lab, attempt):
    lab.write("dotfiles/bashrc", "alias l=ls\n")
    (lab.path / ".bashrc").symlink_to("dotfiles/bashrc")
    lab.write("deep/conf/file", "x")
    done = lab.shell(attempt, policy=FILES, status=None)
    assert done.returncode != 0 and done.stdout == ""
    assert having(done.events, blocked=True) or attempt.startswith("ln .env")
    assert (lab.path / ".bashrc").read_text() == "alias l=ls\n" and not (lab.path / ".aws").exists()


def test_what_is_not_guarded_works_and_placeholders_go_away(lab):
    lab.write(".bashrc", "readable\n")
    done = lab.shell("cat .bashrc; ls > /dev/null; touch new; id -u; cat absent; true", policy=FILES)
    assert done.stdout == "readable\n" + lab.do("id", "-u").stdout
    assert not having(done.events, blocked=True) and not (lab.path / "deep").exists()


def test_one_run_does_not_take_a_placeholder_from_another(lab):
    lab.do("mkfifo", "first", "second")
    policy = lab.write("policy.toml", FILES)
    runs = []
    for name in ("first", "second"):
        script = f"touch {name}.began; cat {name}; mkdir -p .aws/sso"
        runs.append(lab.start("aftertrace", "run", "--policy", policy, "--", "sh", "-c", script))
        wait_for((lab.path / f"{name}.began").exists)
    for name, run in zip(("first", "second"), runs):
        (lab.path / name).write_text("")
        run.communicate()
        assert run.returncode == 1


def test_root_is_held_too_and_a_sandbox_works_inside(lab):
    policy = lab.write("policy.toml", FILES)
    script = "umount .ssh; umount .env; cat .ssh/id_ed25519 .env; bwrap --ro-bind / / --unshare-all echo sandboxed"
    for prefix in ([], ["unshare", "--map-root-user"]):
        done = lab.do(*prefix, "aftertrace", "run", "--policy", policy, "--", "sh", "-c", script)
        assert done.stdout == "sandboxed\n"


def test_the_proxy_enforces_the_list_and_logs_names(lab):
    done = lab.shell("""
        curl -sS --proxytunnel http://localhost:8002/large | wc -c
        curl -sS 'http://[::1]:8002/' http://localhost:8001/
        curl -sS --proxytunnel http://Denied.invalid:443/
        curl -sS --noproxy '*' http://127.0.0.1:8002/
        curl -sS --unix-socket service.sock http://localhost/
        true""", policy=NETWORK, network=True)
    assert done.stdout.splitlines() == ["3000016", "hello from 8002",
                                        "aftertrace: localhost:8001: the policy does not allow it"]
    connections = [event for event in having(done.events, op="connect") if "nscd" not in event["address"]]
    assert [(event["address"], event["blocked"]) for event in connections] == [
        ("localhost:8002", False), ("[::1]:8002", False), ("localhost:8001", True), ("denied.invalid:443", True),
        ("127.0.0.1:8002", True), ("unix:" + lab.at("service.sock"), True)]
    curls = {event["pid"] for event in having(done.events, op="exec") if event["path"].endswith("/curl")}
    assert {event["pid"] for event in connections} == curls and arrivals(lab) == ["8002", "8002"]


def test_wildcards_and_named_sockets(lab):
    script = """for host in localhost:8001 badlocalhost:8002 a.localhost:8001; do
                    curl -s --noproxy '' -o /dev/null -w '%{http_code} ' http://$host/; done
                curl -sS --unix-socket service.sock http://localhost/"""
    policy = '[network]\nallow = ["*.localhost:8002"]\nsockets = ["service.sock"]\n'
    assert lab.shell(script, policy=policy, network=True).stdout == "403 403 403 hello from unix\n"
    anything = lab.shell("curl -s --noproxy '' http://localhost:8001/", policy='network.allow = ["*"]', network=True)
    assert "local address" in anything.stdout and arrivals(lab) == ["unix"]


def test_nonsense_to_the_proxy_is_answered(lab):
    done = lab.python("""if True:
        import os, socket
        client = socket.create_connection(("127.0.0.1", int(os.environ["HTTP_PROXY"].split(":")[2])))
        client.sendall(b"GET /\\xff HTTP/1.1\\r\\n\\r\\n"); print(client.recv(12).decode())
        """, policy=NETWORK, network=True)
    assert done.stdout == "HTTP/1.1 400\n" and having(done.events, proxied=True, error="EPROTO")


def ask_proxy_and_leave(lab, policy, *destinations):
    program = f"""if True:
        import os, socket
        for destination in {destinations}:
            client = socket.create_connection(("127.0.0.1", int(os.environ["HTTP_PROXY"].split(":")[2])))
            client.sendall(b"CONNECT %s HTTP/1.1\\r\\n\\r\\n" % destination.encode())
        os._exit(0)"""
    lab.write("ask.py", program)
    return having(lab.record(PYTHON, "-I", "ask.py", policy=policy, network=True).events, proxied=True)


def test_a_connection_is_recorded_even_if_its_program_leaves_at_once(lab):
    events = ask_proxy_and_leave(lab, 'network.allow = ["127.0.0.1:8009"]', "127.0.0.1:8009", "denied.invalid:443")
    assert len(events) == 2 and having(events, address="127.0.0.1:8009", pending=True)
    assert having(events, address="denied.invalid:443", blocked=True)


def test_a_secret_in_a_hosts_name_is_redacted(lab):
    key = "AK" + "IA" + random_text(16, "BCDFGHJKLMNPQRSTVWZ234567")
    (event,) = ask_proxy_and_leave(lab, NETWORK, f"{key}.denied.invalid:443")
    assert event["address"].startswith("[REDACTED:") and key.lower().encode() not in lab.stored_bytes().lower()


def test_without_a_network_table_the_network_is_left_alone(lab):
    assert lab.shell("curl -sS http://127.0.0.1:8001/", policy=FILES, network=True).stdout == "hello from 8001\n"


@pytest.mark.parametrize("policy, complaint", [
    ("[files]\ndenny = []", "policy.toml:2"), ("[file]", "files"), ("[files]\ndeny = [1]", "deny"),
    ("[files\n", "policy.toml:1"), ('files.deny = ["~/*.pem"]', "pattern"), ('files.deny = ["$HOME/x"]', "expand"),
    ('network.allow = ["https://example.com"]', "not a host"), ('network.allow = ["a:99999"]', "not a host"),
    ('files.deny = ["~"]', "working directory"), ("network = true", "network"),
])
def test_a_bad_policy_starts_nothing(lab, policy, complaint):
    assert complaint in lab.record("touch", "ran", policy=policy, status=2).stderr
    assert not (lab.path / "ran").exists() and not list(lab.store.glob("sessions/*"))


def test_without_user_namespaces_it_refuses_and_says_why(lab):
    policy = lab.write("policy.toml", FILES)
    jail = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns", "aftertrace", "run"]
    refused = lab.do(*jail, "--policy", policy, "--", "touch", "ran", status=2)
    assert "user.max_user_namespaces" in refused.stderr
    assert not (lab.path / "ran").exists() and not (lab.path / ".aws").exists()
    lab.do(*jail, "--", "true")
    assert "absent.toml" in lab.do("aftertrace", "run", "--policy", "absent.toml", "--", "true", status=2).stderr
