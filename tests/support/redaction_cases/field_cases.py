"""The cases of field_secrets.txt and field_ordinary.txt, in the settings of common_cases.

A slot such as <hex32> becomes that many random characters, and <b64_32> that many bytes in base64. The slot with an @
is the secret.
"""

import base64
import re
import string

from harness import ROOT
from redaction_cases.common_cases import ALNUM, BASE32, DIGITS, HEX, SLOT, URL64, _cases

ALPHABETS = {"aln": ALNUM, "url": URL64, "hex": HEX, "HEX": HEX.upper(), "dig": DIGITS, "b32_": BASE32,
             "low": string.ascii_lowercase + DIGITS}
WORDS = "amber bridge candle dolphin engine forest garden harbor island jungle kitten lemon marble needle".split()
SHAPES = {
    "uuid": lambda g: g.uuid(),
    "pw": lambda g: g(7) + "7q" + g(7),
    "sym": lambda g: g(4) + g(1, "!#%*^") + "4k" + g(4) + g(1, "!#%*^") + g(4),
    "word": lambda g: g.choice(WORDS).title() + g.choice(WORDS).title() + g(2, DIGITS),
    "words12": lambda g: " ".join(g.sample(WORDS, 12)),
    "quads": lambda g: " ".join(g(4, string.ascii_lowercase) for _ in range(4)),
}
ANY_SLOT = re.compile(rf"<(@?)({'|'.join(SHAPES)}|({'|'.join(ALPHABETS)}|b64_)(\d+))>")


def _value(g, slot):
    _, shape, alphabet, length = slot.groups()
    if alphabet == "b64_":
        return base64.b64encode(g.randbytes(int(length))).decode()
    return g(int(length), ALPHABETS[alphabet]) if alphabet else SHAPES[shape](g)


def _templates(name):
    """Each case of the file, but for the known misses."""
    text = (ROOT / "tests" / "fixtures" / "redaction" / name).read_text().split("\n\n", 1)[1]
    cases = [re.sub(r"\n\| ?", "\n", case) for case in re.split(r"\n(?!\|)", text.strip("\n"))]
    return [case for case in cases if not case.startswith("? ")]


def _filled(g, template):
    return ANY_SLOT.sub(lambda slot: SLOT if slot[1] else _value(g, slot), template)


def _field_secrets(g):
    def secret(template):
        return _value(g, next(slot for slot in ANY_SLOT.finditer(template) if slot[1]))

    return {"field": {case: (_filled(g, case), secret(case)) for case in _templates("field_secrets.txt")}}


def _field_ordinary(g):
    return {"field": {case: (SLOT, _filled(g, case)) for case in _templates("field_ordinary.txt")}}


def leaks(seed):
    return _cases(seed, _field_secrets)


def benign(seed):
    return _cases(seed, _field_ordinary)
