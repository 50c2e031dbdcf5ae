"""What someone with the rights of the agent's user can do to a store."""

import hashlib
import json
import shutil

from nacl.signing import SigningKey


def digest(*parts):
    return hashlib.blake2b(b"".join(parts), digest_size=32).digest()


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def rechain(records, session="s1"):
    """Lines with fresh numbers and hashes that hold."""
    chain, lines = digest(b"aftertrace session ", session.encode()), []
    for seq, record in enumerate(records, 1):
        head = compact({name: value for name, value in {**record, "seq": seq}.items()
                        if name not in ("body", "salt", "hash")})[:-1]
        body = compact(record["body"])
        chain = digest(chain, digest(bytes.fromhex(record["salt"]), body), head)
        lines.append(b'%s,"body":%s,"salt":"%s","hash":"%s"}\n' % (
            head, body, record["salt"].encode(), chain.hex().encode()))
    return lines


def on_lines(change):
    def tamper(home):
        home.log().write_bytes(b"".join(change(home.log().read_bytes().splitlines(keepends=True))))
    return tamper


def on_records(change):
    return on_lines(lambda lines: rechain(change([json.loads(line) for line in lines])))


def replace_in(index, old, new):
    def change(lines):
        assert old in lines[index]
        lines[index] = lines[index].replace(old, new, 1)
        return lines
    return on_lines(change)


def both(*steps):
    return lambda home: [step(home) for step in steps]


def head_file(home):
    return home.store / "heads" / "s1.json"


def sign_with_own_key(home, fields):
    """Signs as dev mode does, with the store's key or, where there is none, a new one."""
    key_file = home.store / "signing.key"
    if not key_file.exists():
        key_file.write_text(bytes(SigningKey.generate()).hex())
    key = SigningKey(bytes.fromhex(key_file.read_text()))
    front = compact({**{name: value for name, value in fields.items() if name != "sig"},
                     "key": bytes(key.verify_key).hex()})[:-1]
    return b'%s,"sig":"%s"}\n' % (front, key.sign(b"aftertrace statement\n" + front).signature.hex().encode())


def resign(home):
    last = home.records()[-1]
    head = {**json.loads(head_file(home).read_text()), "seq": last["seq"], "hash": last["hash"]}
    head_file(home).write_bytes(sign_with_own_key(home, head))


def roll_back(home):
    head_file(home).write_bytes(home.earlier_head)
    on_lines(lambda lines: lines[:json.loads(home.earlier_head)["seq"]])(home)


def forged_decision(records, call):
    real = next(record for record in records if record["kind"] == "decision")
    return {**real, "call": call or real["call"]}


def add_approval(call):
    return on_records(lambda records: [*records, forged_decision(records, call)])


def add_signed_answer(home):
    answers = home.store / "answers" / "s1.ndjson"
    forged = {**json.loads(answers.read_text()), "call": "toolu_forged", "request": "0" * 64}
    answers.write_bytes(answers.read_bytes() + sign_with_own_key(home, forged))


def delete_session(home):
    shutil.rmtree(home.log().parent)


def delete_head(home):
    head_file(home).unlink()


def delete_store(home):
    shutil.rmtree(home.store)


def forge_prune_note(home):
    head = json.loads(head_file(home).read_text())
    home.write(".aftertrace/prunes/s1.json", sign_with_own_key(home, {**head, "type": "prune", "by": "uid:0"}))


def swap_in_other_session(home):
    home.log().write_bytes(home.log("s2").read_bytes())


rewrite = on_records(lambda records: [*records[:3], {**records[3], "body": {"input": "ls"}}, *records[4:]])
insert_chained = on_lines(lambda lines: [
    *lines[:3], rechain([*map(json.loads, lines[:3]), {**json.loads(lines[3]), "body": {}}])[-1], *lines[3:]])

# The name, as in docs/evidence.md, the deed, the problem's kind, its record, and whether dev mode catches it.
TAMPERINGS = [
    ("Edit a record's content", replace_in(3, b"echo step", b"true step"), "edited", 4, True),
    ("Edit a record's tool, time or outcome", replace_in(3, b'"Bash"', b'"Read"'), "edited", 4, True),
    ("Mangle a record", replace_in(3, b'"hash"', b"hash"), "edited", 4, True),
    ("Drop a record", on_lines(lambda lines: lines[:3] + lines[4:]), "dropped", 4, True),
    ("Drop the first records", on_lines(lambda lines: lines[2:]), "dropped", 1, True),
    ("Reorder records", on_lines(lambda lines: [*lines[:3], lines[4], lines[3], *lines[5:]]), "reordered", 4, True),
    ("Repeat a record", on_lines(lambda lines: [*lines[:6], lines[3], *lines[6:]]), "repeated", 4, True),
    ("Insert a record", insert_chained, "inserted", 4, True),
    ("Insert a line that looks torn", on_lines(lambda lines: [*lines[:3], lines[3][:40] + b"\n", *lines[3:]]),
     "inserted", None, True),
    ("Cut the tail", on_lines(lambda lines: lines[:5]), "cut_tail", 6, True),
    ("Cut the tail in the middle of a line", on_lines(lambda lines: [*lines[:5], lines[5][:40]]), "cut_tail", 6, True),
    ("Empty the log", on_lines(lambda lines: []), "cut_tail", 1, True),
    ("Swap in another session's log", swap_in_other_session, "edited", 1, True),
    ("Edit a record and recompute the chain", rewrite, "rewritten", None, True),
    ("Append an approval that nobody gave", add_approval("toolu_forged"), "unsigned_approval", None, True),
    ("Append a second use of a real approval", add_approval(None), "unsigned_approval", None, True),
    ("Delete a session", delete_session, "deleted", None, True),
    ("Recompute the chain and sign it with the user's own key", both(rewrite, resign), "rewritten", None, False),
    ("Recompute the chain and delete its signed head", both(rewrite, delete_head), "rewritten", None, False),
    ("Put back an older log with its signed head", roll_back, "cut_tail", None, False),
    ("Append an approval and sign it with the user's own key", both(add_approval("toolu_forged"), add_signed_answer),
     "unsigned_approval", None, False),
    ("Delete a session and its signed head", both(delete_session, delete_head), "deleted", None, False),
    ("Delete a session and forge a prune note", both(forge_prune_note, delete_session), "deleted", None, False),
    ("Delete the whole store", delete_store, "deleted", None, False),
]
