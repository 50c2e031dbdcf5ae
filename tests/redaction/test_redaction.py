"""What the hook stores of text that holds secrets, and of text that only looks as if it might."""

import base64
import json
import os
import random
import re
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import SANITIZED, github_token, random_text
from redaction_cases import common_cases, field_cases, wider_cases

SEEDS = [1] if SANITIZED else [1, 2]
GENERATOR = random.Random()
MARKER = re.compile(r"\[REDACTED:([a-z0-9_-]+):([0-9a-f]{12})\]")


def stored(home, output, session="s1", tool="Probe"):
    home.event("PostToolUse", session, tool_name=tool, tool_use_id="toolu_1", tool_input={}, tool_response=output)
    return [record for record in home.records(session) if record["kind"] == "result"][-1]["body"]["output"]


def stored_each(home, texts):
    batches = [texts[start:start + 50] for start in range(0, len(texts), 50)]
    return [item["out"] for batch in batches
            for item in stored(home, [{"out": text} for text in batch], session=random_text(8))]


def fingerprints(value):
    return {fingerprint for _, fingerprint in MARKER.findall(json.dumps(value))}


def password():
    """Seeded, because the odd random text reads as words, and would be kept."""
    return "7q".join("".join(GENERATOR.choices(common_cases.ALNUM, k=9)) for _ in range(2))


def generated_uuid():
    return str(uuid.UUID(int=GENERATOR.getrandbits(128), version=4))


@pytest.fixture(autouse=True)
def same_values_in_any_order():
    GENERATOR.seed(1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("cases", [common_cases, wider_cases, field_cases])
def test_no_generated_secret_survives_and_a_second_pass_changes_nothing(home, cases, seed):
    secrets = cases.leaks(seed)
    once = stored_each(home, [case.text for case in secrets])
    assert [(case.kind, case.context) for case, text in zip(secrets, once) if common_cases.leaked(case, text)] == []
    assert stored_each(home, once) == once


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("cases", [common_cases, wider_cases, field_cases])
def test_ordinary_text_is_stored_unchanged(home, cases, seed):
    texts = [case.text for case in cases.benign(seed)]
    assert stored_each(home, texts) == texts


@pytest.mark.parametrize("shape", [
    lambda secret: {"password": secret},
    lambda secret: {"headers": {"Authorization": f"Bearer {secret}"}},
    lambda secret: {"headers": {"set-cookie": [f"sid={secret}; Path=/"]}},
    lambda secret: {"env": [{"name": "API_KEY", "value": secret}]},
    lambda secret: {"db_password": {"sensitive": True, "value": secret}},
    lambda secret: {"Name": "/shop/db", "Type": "SecureString", "Value": secret},
    lambda secret: {"element": "Password field", "ref": "e12", "text": secret},
    lambda secret: {"kty": "EC", "d": secret},
    lambda secret: {"argv": ["deploy", "--token", secret]},
    lambda secret: {"argv": ["/usr/bin/mysql", "-u", "root", f"-p{secret}"]},
    lambda secret: {"argv": ["curl", "-u", f"me:{secret}", "https://example.test"]},
    lambda secret: {"argv": ["env", f"DB_PASSWORD=two words {secret}", "make"]},
    lambda secret: {"argv": ["sh", "-c", f"sshpass -p {secret} ssh host"]},
    lambda secret: {"lines": ["+- name: DB_PASSWORD", f"+  value: {secret}"]},
    lambda secret: {f"https://me:{secret}@example.test": 200},
    lambda secret: {"old_string": secret, "new_string": f"API_KEY={secret}"},
    lambda secret: f"PATH=/bin\0DB_PASSWORD={secret}\0TERM=xterm\0",
])
def test_a_secret_goes_from_structured_values(home, shape):
    secret = password()
    assert len(fingerprints(stored(home, shape(secret)))) == 1
    assert secret.encode() not in home.stored_bytes()


def test_structured_values_that_are_no_secrets_stay(home):
    output = {"usage": {"input_tokens": 123456, "cache_read_input_tokens": 99999999}, "key": str(uuid.uuid4()),
              "argv": ["mysql", "-p", "shop", "--password-file", "/run/secrets/db"], "token": "identifier",
              "lines": ["+mysql", "-print(x)"], "paths": [f"/tmp/token/{random_text(32)}/secret.key", "/etc/passwd"]}
    assert stored(home, output) == output


@pytest.mark.parametrize("command", ["export TOKEN={};rm -rf build", "deploy --token {}|sh", "TOKEN={}&&make",
                                     "deploy --token {}>/etc/motd", "x=$(get --password={})", "TOKEN='{}' ./run &"])
def test_a_marker_swallows_nothing_else_of_a_command(home, command):
    assert MARKER.sub("{}", stored(home, command.format(password()))) == command


def test_a_number_can_be_a_password(home):
    assert MARKER.fullmatch(stored(home, {"password": 48213377})["password"])


def test_a_key_across_the_lines_of_a_patch_goes_and_the_lines_stay(home):
    body = [random_text(64) for _ in range(5)]
    lines = ["+-----BEGIN PRIVATE KEY-----", *(f"+{line}" for line in body), "+-----END PRIVATE KEY-----", " after"]
    kept = stored(home, {"structuredPatch": [{"lines": lines}], "content": "\n".join(line[1:] for line in lines)})
    assert [MARKER.sub("", line) for line in kept["structuredPatch"][0]["lines"]] == [lines[0], *"+++++", *lines[-2:]]
    assert len(fingerprints(kept)) == 1
    assert MARKER.fullmatch(stored(home, body[2], "later"))


@pytest.mark.parametrize("disguise", ["\x1b[1;31m", "\x1b[m\x1b[K", "\u200b", "\u00ad", "\ufeff", "\\u001b[0m"])
def test_what_is_invisible_does_not_hide_a_token(home, disguise):
    token = github_token()
    plain, hidden = stored(home, [{"out": token}, {"out": token[:2] + disguise + token[2:20] + disguise + token[20:]}])
    assert MARKER.fullmatch(plain["out"]) and hidden == plain


@pytest.mark.parametrize("make", [generated_uuid, password, lambda: GENERATOR.randbytes(16).hex(),
                                  lambda: base64.b64encode(GENERATOR.randbytes(31)).decode(),
                                  lambda: f"x!{password()}#(z"])
def test_a_secret_seen_once_goes_everywhere_with_one_fingerprint(home, make):
    secret = make()
    first = stored(home, f"DEPLOY_TOKEN={secret}\n")
    for template in ["{}", "deploy {} --now", "https://example.test/v1/{}/go", "({}),", "a{}z", "TOKEN='{}'."]:
        later = stored(home, template.format(secret), session=random_text(8))
        assert MARKER.sub("{}", later) == template and fingerprints(later) == fingerprints(first)
    assert secret.encode() not in home.stored_bytes()


def test_fingerprints_tell_secrets_and_stores_apart(home, tmp_path):
    secret = password()
    first = fingerprints(stored(home, f"TOKEN={secret}"))
    assert fingerprints(stored(home, f"curl -H 'Authorization: Bearer {secret}' x")) == first
    assert fingerprints(stored(home, f"TOKEN={secret}2")).isdisjoint(first)
    assert fingerprints(stored(type(home)(tmp_path / "other"), f"TOKEN={secret}")).isdisjoint(first)


@pytest.mark.parametrize("value", ["postgres", "development", "Password123", "/home/dev/shop/build/x86_64",
                                   "toolu_01A9qZx7Lm3Vb8Kd"])
def test_weak_values_paths_and_ids_are_not_remembered(home, value):
    stored(home, f"DB_PASSWORD={value}")
    assert stored(home, f"use {value} here") == f"use {value} here"


def test_a_short_secret_goes_from_all_of_the_record_that_names_it(home):
    assert "hunter2" not in json.dumps(stored(home, {"first": "echo hunter2", "second": "DB_PASS=hunter2"}))


def test_a_session_whose_id_was_used_as_a_token_keeps_its_id(home):
    session = str(uuid.uuid4())
    stored(home, f"TOKEN={session}", session)
    home.event("UserPromptSubmit", session, prompt="go on", transcript_path=f"/logs/{session}.jsonl")
    assert [path.name for path in (home.store / "sessions").iterdir()] == [session]


def test_secrets_learnt_at_once_are_all_remembered(home):
    batches = [[password() for _ in range(40)] for _ in range(16)]
    with ThreadPoolExecutor(len(batches)) as pool:
        list(pool.map(lambda batch: stored(home, "".join(f"TOKEN={s}\n" for s in batch), random_text(8)), batches))
    everything = sum(batches, [])
    assert MARKER.sub("", stored(home, " ".join(everything))).strip() == ""


def test_users_add_patterns_and_exemptions(home):
    home.configure("""[redaction]
        exemptions = ['demo-\\w+']
        exempt_names = ['PUBLIC_.*']
        [redaction.patterns]
        badge = 'BADGE-(\\d{6})'
    """)
    kept = f"API_KEY=demo-{password()} PUBLIC_MAP_TOKEN={password()}"
    text = stored(home, f"{kept} BADGE-123456 {github_token()}")
    assert MARKER.sub(r"<\1>", text) == f"{kept} BADGE-<badge> <github-token>"


@pytest.mark.parametrize("config", [
    "[redaction\npatterns = [", "redaction = false", "[redaction]\nenabled = false", "[redaction]\npatterns = ['(', 7]",
    "[redaction]\nexemptions = ['.*', '\\w+', '(']", "[redaction]\nexempt_names = '.+'",
    "[redaction]\npatterns = ['x*']",
])
def test_a_broken_config_leaves_redaction_on(home, config):
    home.configure(config)
    assert MARKER.sub("", stored(home, f"box TOKEN={github_token()}")) == "box TOKEN="


def test_long_text_keeps_its_head_tail_and_true_length(home):
    assert stored(home, "line\n" * 2500) == "line\n" * 2500
    text = f"start {github_token()} " + "é" * 100_000 + " end"
    kept = stored(home, text)
    assert kept.startswith("start [REDACTED:") and kept.endswith("é end") and len(kept.encode()) <= 32 * 1024
    assert f"é\n[TRUNCATED:{len(text.encode())} bytes]\né" in kept


def test_commands_and_written_files_get_more_room(home):
    text = "echo step\n" * 20_000
    home.event("PreToolUse", tool_name="Bash", tool_use_id="toolu_1", tool_input={"command": text})
    home.event("PreToolUse", tool_name="Write", tool_use_id="toolu_2", tool_input={"file_path": "a", "content": text})
    bash, write = [record["body"]["input"] for record in home.records() if record["kind"] == "call"]
    assert bash["command"] == write["content"] == text


def test_media_become_a_type_and_a_size(home):
    data = base64.b64encode(os.urandom(30_000)).decode()
    kept = stored(home, [{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}},
                         {"type": "image", "file": {"base64": data, "type": "image/jpeg"}},
                         {"stdout": f"data:image/gif;base64,{data}"}])
    assert re.findall(r"\[MEDIA:image/(\w+):30000 bytes\]", json.dumps(kept)) == ["png", "jpeg", "gif"]
