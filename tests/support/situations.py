"""Plays a situation through the hook: the shape of a value, then steps in which <S> stands for that value."""

import base64
import json
import random
import string
import uuid
from urllib.parse import quote

import pytest

GENERATOR = random.Random()


def random_text(length, alphabet=string.ascii_letters + string.digits):
    """Seeded, because the odd random text reads as words."""
    return "".join(GENERATOR.choices(alphabet, k=length))


HEX = "0123456789abcdef"
B64 = string.ascii_letters + string.digits + "+/"
SHAPES = {
    "alnum": lambda: random_text(32),
    "hex32": lambda: random_text(32, HEX),
    "hex40": lambda: random_text(40, HEX),
    "hex64": lambda: random_text(64, HEX),
    "uuid": lambda: str(uuid.UUID(int=GENERATOR.getrandbits(128), version=4)),
    "base64": lambda: random_text(13) + "+" + random_text(14) + "/" + random_text(13) + "A=",
    "password": lambda: random_text(6) + "!" + random_text(5) + "7%" + random_text(6) + "^" + random_text(3),
    "words": lambda: "-".join(GENERATOR.sample("marble orchid lantern gravel tunnel walnut copper".split(), 4)),
    "upper": lambda: random_text(20, string.ascii_uppercase),
    "ecr": lambda: b64(json.dumps({"payload": random_text(600, B64), "version": "2"}, separators=(",", ":"))),
    "chosen": lambda: f"Harbour{GENERATOR.randrange(1000, 9999)}!",
    "address": lambda: "0x" + random_text(40, HEX),
}


def b64(text):
    return base64.b64encode(text.encode()).decode()


def forms(value):
    """What each placeholder of a step stands for."""
    wrapped = base64.encodebytes(f"# The settings of the shop, as deployed.\nKEY={value}\n".encode()).decode()
    return {"<S>": value, "<BASE64>": b64(value), "<BASE64 LINE>": b64(value + "\n"), "<BASIC>": b64("deploy:" + value),
            "<WRAPPED>": wrapped,
            "<BASE64 ENV>": b64(f"PORT=3000\nAPI_TOKEN={value}\n"), "<URL>": quote(value, safe=""),
            "<HEX>": value.encode().hex(), "<SLASHED>": value.replace("/", "\\/")}


def sh(command, stdout="", stderr=""):
    return "call", "Bash", {"command": command}, {"stdout": stdout, "stderr": stderr, "interrupted": False}


def fails(command, error):
    return "failure", "Bash", {"command": command}, "Exit code 1\n" + error


def read(path, text):
    path = path if path[0] in "/<" else "<PROJECT>/" + path
    lines = text.count("\n") + 1
    return "call", "Read", {"file_path": path}, {
        "type": "text", "file": {"filePath": path, "content": text, "numLines": lines, "startLine": 1,
                                 "totalLines": lines}}


def write(path, text):
    path = "<PROJECT>/" + path
    return "call", "Write", {"file_path": path, "content": text}, {
        "type": "create", "filePath": path, "content": text, "structuredPatch": [], "originalFile": None}


def edit(path, before, old, new):
    path, after = "<PROJECT>/" + path, before.replace(old, new)
    patch = {"oldStart": 1, "oldLines": before.count("\n"), "newStart": 1, "newLines": after.count("\n"),
             "lines": ["-" + line for line in before.splitlines()] + ["+" + line for line in after.splitlines()]}
    return "call", "Edit", {"file_path": path, "old_string": old, "new_string": new, "replace_all": False}, {
        "filePath": path, "oldString": old, "newString": new, "originalFile": before, "structuredPatch": [patch]}


def grep(pattern, path, text):
    return "call", "Grep", {"pattern": pattern, "path": "<PROJECT>/" + path, "output_mode": "content"}, {
        "mode": "content", "numFiles": 0, "filenames": [], "content": text, "numLines": 1}


def mcp(tool, arguments, text):
    return "call", "mcp__" + tool, arguments, [{"type": "text", "text": text}]


def start():
    return ("start",)


def prompt(text):
    return "prompt", text


def on_disk(path, text):
    """A file of the project that no call has shown."""
    return "file", path, text


def exported(name, value="<S>"):
    """A variable that the agent was started with, and that its hooks inherit."""
    return "variable", name, value


def play(home, steps, value, session="s1"):
    """Sends the steps through the hook. Commands are only text: none is run. The turn does not end, so nothing is
    scrubbed afterwards."""
    text = json.dumps(steps)
    for mark, form in {**forms(value), "<PROJECT>": str(home.project), "<HOME>": str(home.path)}.items():
        text = text.replace(mark, json.dumps(form)[1:-1])
    home.project.mkdir(exist_ok=True)
    for kind, *rest in json.loads(text):
        if kind == "file":
            home.write("shop/" + rest[0], rest[1])
        elif kind == "variable":
            home.env[rest[0]] = rest[1]
        elif kind == "start":
            home.event("SessionStart", session, source="startup")
        elif kind == "prompt":
            home.event("UserPromptSubmit", session, prompt=rest[0])
        elif kind == "call":
            home.call(*rest, session=session)
        else:
            home.call(rest[0], rest[1], error=rest[2], session=session)


def played(home, shape, steps):
    """Returns the value."""
    GENERATOR.seed(json.dumps(steps))
    value = SHAPES[shape]()
    play(home, steps, value)
    return value


def is_held(home, command):
    home.configure("[guard]\nhold_seconds = 1\n")
    call = home.payload("PreToolUse", "guarded", tool_name="Bash", tool_use_id="toolu_1",
                        tool_input={"command": command})
    return "deny" in home.feed(call, "--guard")


def cases(**groups):
    return pytest.mark.parametrize("shape, steps", [pytest.param(row[0], row[1:], id=f"{group}: {name}")
                                                    for group, rows in groups.items() for name, row in rows.items()])


def leaked(data, steps, value):
    """The placeholders of which 16 characters in a row are in the data."""
    used = {mark: form for mark, form in forms(value).items() if mark == "<S>" or mark in json.dumps(steps)}
    return [mark for mark, form in used.items()
            if any(form[at:at + 16].encode() in data for at in range(max(1, len(form) - 15)))]
