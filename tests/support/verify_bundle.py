#!/usr/bin/env python3
"""Checks a bundle as docs/bundle.md describes it, sharing no code with aftertrace. Usage: FILE [PUBLIC_KEY]"""

import hashlib
import json
import re
import sys

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

WITHHELD = re.compile(rb'(?P<head>.*?),"commitment":"(?P<commitment>[0-9a-f]{64})","hash":"(?P<hash>[0-9a-f]{64})"}')
DISCLOSED = re.compile(rb'(?P<head>.*?),"body":(?P<body>.*),"salt":"(?P<salt>[0-9a-f]{32})",'
                       rb'"hash":"(?P<hash>[0-9a-f]{64})"}')
SCRUBBED = re.compile(rb'(?P<body>.*),"scrub":(?P<note>{[^{}]*})')
STATEMENT = re.compile(rb'(.*),"sig":"([0-9a-f]{128})"}')


def expect(holds, complaint):
    if not holds:
        raise ValueError(complaint)


def digest(*parts):
    return hashlib.blake2b(b"".join(parts), digest_size=32).digest()


def unhex(digits):
    return bytes.fromhex(digits.decode())


def read_statement(line, kind, session, key):
    parts = STATEMENT.fullmatch(line)
    expect(parts, f"no signed {kind}")
    try:
        VerifyKey(bytes.fromhex(key)).verify(b"aftertrace statement\n" + parts[1], unhex(parts[2]))
    except BadSignatureError:
        raise ValueError(f"bad signature on the {kind}") from None
    fields = json.loads(line)
    expect([fields[name] for name in ("v", "type", "session", "key")] == [1, kind, session, key], f"wrong {kind}")
    return fields


def commitment_of(record, seq, session, key):
    """Of a disclosed record. For a scrubbed one, the signed note gives the original's."""
    scrubbed = SCRUBBED.fullmatch(record["body"])
    if not scrubbed:
        return digest(unhex(record["salt"]), record["body"])
    note = read_statement(scrubbed["note"], "scrub", session, key)
    expect((note["seq"], note["commitment"]) == (seq, digest(unhex(record["salt"]), scrubbed["body"]).hex()),
           f"record {seq} is not what its scrub note vouches for")
    return bytes.fromhex(note["original"])


def verify(data, pinned_key=None):
    """Returns the records' heads, or raises ValueError."""
    opening, head_line, *rest = data.splitlines()
    bundle = json.loads(opening)
    expect((bundle["v"], bundle["type"]) == (1, "bundle"), "not a bundle")
    expect(bundle["content"] in ("withheld", "disclosed"), "unknown content")
    session, key = bundle["session"], pinned_key or json.loads(head_line)["key"]
    signed = read_statement(head_line, "head", session, key)

    answers = {}
    while rest and rest[0].startswith(b'{"v":1,"type":"answer",'):
        answer = read_statement(rest.pop(0), "answer", session, key)
        answers[answer["request"]] = answer

    chain, heads = digest(b"aftertrace session ", session.encode()), []
    for seq, line in enumerate(rest, 1):
        withheld = bundle["content"] == "withheld"
        parts = (WITHHELD if withheld else DISCLOSED).fullmatch(line)
        expect(parts, f"record {seq} is malformed")
        commitment = unhex(parts["commitment"]) if withheld else commitment_of(parts, seq, session, key)
        chain = digest(chain, commitment, parts["head"])
        heads.append(json.loads(parts["head"] + b"}"))
        expect(chain == unhex(parts["hash"]) and heads[-1]["seq"] == seq, f"record {seq} breaks the chain")
    expect((signed["seq"], signed["hash"]) == (len(heads), chain.hex()), "the chain does not end at the signed head")

    for head in heads:
        denied = head.get("outcome") == "denied"
        if head["kind"] == "decision" and ("approver" in head or not denied):
            fitting = [request for request, answer in answers.items() if (answer["verdict"] == "deny") == denied
                       and all(answer[name] == head.get(name, "") for name in ("call", "tool", "rule", "approver"))]
            expect(fitting, f"record {head['seq']} has no signed answer")
            del answers[fitting[0]]
    return heads


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        print(f"OK: {len(verify(file.read(), *sys.argv[2:3]))} records")
