"""Many hard but ordinary situations, model-labelled. No turn ends, so no scrub makes up for a miss."""

import pytest
from harness import SANITIZED
from situation_cases import files, held_out, kept, known, output
from situations import cases, leaked, on_disk, played, read, start


def some(rows):
    """The sanitizers need each path through the code, and not each spelling of it."""
    return dict(list(rows.items())[::10]) if SANITIZED else rows


def staged(steps):
    """Puts on disk what an edit will change, and starts the session once its surroundings are there."""
    edited = [on_disk(step[2]["file_path"].removeprefix("<PROJECT>/"), step[3]["originalFile"])
              for step in steps if step[:2] == ("call", "Edit")]
    around = [step for step in steps if step[0] in ("file", "variable")]
    return [*around, *edited, start(), *steps[len(around):]]


@cases(output=some(output.OUTPUT), file=some(files.FILES), known=some(known.KNOWN), prompt=some(known.PROMPTS),
       held_out=some(held_out.OUTPUT | held_out.FILES | held_out.KNOWN | held_out.PROMPTS))
def test_a_secret_is_not_stored(home, shape, steps):
    value = played(home, shape, staged(steps))
    assert not leaked(home.stored_bytes(), steps, value)


@cases(kept=some(kept.KEPT), held_out=some(held_out.KEPT))
def test_a_look_alike_is_stored(home, shape, steps):
    played(home, shape, staged(steps))
    assert b"[REDACTED" not in home.log().read_bytes()


@pytest.mark.parametrize("texts", [kept.TEXTS, held_out.TEXTS], ids=["kept", "held_out"])
def test_ordinary_texts_are_unchanged(home, texts):
    for path, text in texts.items():
        played(home, "alnum", [read(path, text)])
        assert home.records()[-1]["body"]["output"]["file"]["content"] == text
