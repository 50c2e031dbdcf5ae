"""History is no second copy of a secret, and undo puts a secret back only from where it still lies."""

import ctypes
import ctypes.util

import pytest

from checkout import Checkout
from harness import github_token, random_text

HEADER_BYTES = 32
BASE = slice(8, 24)  # in the header; zero unless the blob is a difference


@pytest.fixture
def shop(home):
    return Checkout(home, {"a.txt": "a\n"})


def kept(shop):
    """All that the store holds, with every whole blob unpacked by zstd itself."""
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
    texts = [shop.home.stored_bytes()]
    for blob in (path.read_bytes() for path in shop.blobs()):
        if any(blob[BASE]):
            continue
        frame, text = blob[HEADER_BYTES:], ctypes.create_string_buffer(1 << 16)
        assert zstd.ZSTD_decompress(text, ctypes.c_size_t(len(text)), frame, ctypes.c_size_t(len(frame))) > 0
        texts.append(text.raw)
    return b"\n".join(texts).decode("latin-1")


def test_with_every_other_copy_gone_the_file_comes_back_without_its_password(shop, home):
    password = random_text(32)
    shop.write("local.yml", f"pool: 7\ndb_password: {password}\n")
    shop.agent("rm local.yml")
    assert shop.undo() == (1, {"local.yml": "partial"}) and "line 2" in shop.rows["local.yml"]["reason"]
    assert shop.text("local.yml").startswith("pool: 7\ndb_password: [REDACTED:")
    assert "pool: 7" in kept(shop) and password not in kept(shop)
    assert home.json("secrets") == []


@pytest.mark.parametrize("source", ["the file", "git", "env"])
def test_a_secret_is_refilled_from_where_it_still_lies(shop, source):
    password = random_text(32)
    text = f"mine: 1\ndb_password: {password}\n"
    shop.write("local.yml", f"db_password: {password}\n")
    if source == "git":
        shop.person("git add -A; git commit -qm config")
    elif source == "env":
        shop.write(".env", f"DB_PASSWORD={password}\n")
    shop.write("local.yml", text)
    shop.agent("sed -i /mine/d local.yml" if source == "the file" else "rm local.yml")
    assert password not in shop.home.run("diff").stdout
    assert shop.undo() == (0, {"local.yml": "restored"}) and shop.text("local.yml") == text
    assert shop.undo("--redo")[0] == 0 and password not in kept(shop)


def test_a_marker_never_replaces_a_live_value(shop):
    shop.write("local.yml", f"db_password: {random_text(32)}\n")
    for live in random_text(32), "${FROM_VAULT}":
        shop.agent_writes("local.yml", f"db_password: {live}\n")
        assert shop.undo() == (1, {"local.yml": "unavailable"}) and live in shop.text("local.yml")


def test_the_only_copy_of_a_secret_is_not_removed(shop):
    token = github_token()
    shop.agent_writes(".env", f"GITHUB_TOKEN={token}\n")
    assert shop.undo() == (1, {".env": "unavailable"}) and token in shop.text(".env")


def test_a_password_that_was_rotated_since_stays(shop):
    shop.write("local.yml", f"pool: 7\nhost: a\ndb_password: {random_text(32)}\n")
    shop.agent("sed -i s/pool:.7/pool:\\ 9/ local.yml")
    rotated = f"host: a\ndb_password: {random_text(32)}\n"
    shop.write("local.yml", "pool: 9\n" + rotated)
    assert shop.undo() == (0, {"local.yml": "merged"}) and shop.text("local.yml") == "pool: 7\n" + rotated


def test_keys_binary_files_names_and_commit_subjects_leave_nothing(shop, home):
    body, hidden, name, subject = random_text(64), random_text(40), github_token(), github_token()
    dashes = "-" * 5
    shop.write("key", f"{dashes}BEGIN RSA PRIVATE KEY{dashes}\n{body}\n{body}\n{dashes}END RSA PRIVATE KEY{dashes}\n")
    shop.write("data.db", f"\0{hidden}")
    shop.write(name, "")
    call = shop.begin("Bash", {"command": f"git commit -m {subject}; ./clean > {name}"})
    shop.person(f"git commit -q --allow-empty -m {subject}; rm key data.db")
    shop.agent("./other", session="s2")
    assert not any(secret in kept(shop) for secret in (body, hidden, name, subject))
    shop.finish(call)
    assert not any(secret in kept(shop) for secret in (body, hidden, name, subject))


def test_scrubbing_covers_blobs(shop, home):
    value = "".join(random_text(1, "abcdef") + random_text(1, "0123456789") for _ in range(10))
    filler = "".join(f"line {number}\n" for number in range(900))
    shop.write("notes.txt", f"ask for {value}\n{filler}")
    shop.agent("echo more >> notes.txt")
    assert value in kept(shop)
    home.run("scrub", "--stdin", input=value)
    assert value not in kept(shop)
    assert shop.undo() == (0, {"notes.txt": "restored"}) and shop.text("notes.txt") == f"ask for {value}\n{filler}"
