"""Bundles, checked both by `verify` and by an independent verifier."""

import json
import os

import pytest

import verify_bundle
from guarding import record_approval, record_turn
from harness import Home
from tampering import rewrite

HEAD_MEMBERS = {"v", "seq", "ts", "kind", "source", "call", "tool", "agent", "outcome", "rule", "approver"}


def export(home, *flags, status=0):
    path = home.path / "out.bundle"
    done = home.run("export", "s1", "--format", "bundle", "-o", path, *flags, status=status)
    return path.read_bytes() if status == 0 else done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("source"))
    record_turn(home)
    with home.log().open("ab") as log:
        log.write(b'{"v":1,"seq":')
    home.hold = record_approval(home, home)
    home.bash("echo naïve \u2028 unsigned")
    home.bundles = {"withheld": export(home), "disclosed": export(home, "--disclose")}
    home.key = home.json("verify")["public_key"]
    return home


@pytest.fixture(params=["withheld", "disclosed"])
def bundle(source, request):
    return source.bundles[request.param]


def test_it_verifies_on_another_machine_and_shows_who_approved(source, bundle, home):
    path = home.write("incident.bundle", bundle)
    report = home.json("verify", path, "--key", source.key)
    assert report["key_pinned"] and report["sessions"][0]["state"] == "signed"
    assert report["sessions"][0]["guarded"] == [
        {"call": source.hold.call, "tool": "Bash", "rule": "sandbox-disabled", "held": True, "outcome": "approved",
         "approver": f"uid:{os.geteuid()}"}]
    text = home.run("verify", "incident.bundle").stdout
    assert all(part in text for part in ("sandbox-disabled", "approved by uid:", "anyone could have made it"))
    assert not home.store.exists()
    assert len(verify_bundle.verify(bundle, source.key)) == report["witnessed"]
    home.run("verify", home.write("crlf.bundle", bundle.replace(b"\n", b"\r\n")))


def test_another_key_is_refused(bundle, home):
    record_turn(home)
    other = home.json("verify")["public_key"]
    assert home.json("verify", home.write("b", bundle), "--key", other, status=1)["problems"][0]["kind"] == "wrong_key"
    with pytest.raises(ValueError):
        verify_bundle.verify(bundle, other)


def test_content_and_salts_are_withheld_unless_disclosed(source):
    withheld, disclosed = source.bundles["withheld"], source.bundles["disclosed"]
    salts = [json.loads(line)["salt"] for line in disclosed.splitlines() if b'"salt"' in line]
    for content in ("tidy the shop", "step1", "make deploy", str(source.project), *salts):
        assert content.encode() in disclosed and content.encode() not in withheld
    records = [line for line in map(json.loads, withheld.splitlines()) if "type" not in line]
    assert len(records) == len(salts) == len(set(salts))
    assert all(set(record) <= HEAD_MEMBERS | {"commitment", "hash"} for record in records)


def test_no_key_is_exported(source, bundle):
    for name in ("signing.key", "fingerprint.key"):
        assert (source.store / name).read_bytes().strip() not in bundle


def changes_of(bundle):
    lines = bundle.splitlines(keepends=True)
    for index, line in enumerate(lines):
        yield b"".join(lines[:index] + lines[index + 1:])
        if index not in (2, len(lines) - 1):
            yield b"".join(lines[:index] + [lines[index + 1], line] + lines[index + 2:])
    yield bundle + lines[-1]
    for offset in range(0, len(bundle), 97):
        yield bundle[:offset] + bytes([bundle[offset] ^ 1]) + bundle[offset + 1:]


def test_both_verifiers_refuse_every_change(bundle, home):
    for changed in changes_of(bundle):
        assert home.json("verify", home.write("changed.bundle", changed), status=1)["problems"]
        with pytest.raises((ValueError, KeyError)):
            verify_bundle.verify(changed)


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"{}\n", b'{"v":2,"type":"bundle"}\n'])
def test_a_file_that_is_no_bundle_fails(home, content):
    assert "does not open a bundle" in home.run("verify", home.write("b", content), status=1).stdout


def test_a_missing_file_is_an_error(home):
    assert "No such file" in home.run("verify", "./missing.bundle", status=2).stderr


def test_a_tampered_session_is_not_exported(home):
    record_turn(home)
    rewrite(home)
    assert "rewritten" in export(home, status=2)
    assert not (home.path / "out.bundle").exists()
