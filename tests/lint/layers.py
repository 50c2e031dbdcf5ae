"""What each folder of C++ may include and mention. docs/architecture.md gives the reasons."""

import re
from functools import cache
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]

# A folder may include only those before it.
SHARED = ("base platform json crypto shell config redact record call clients effects rules store ingest history "
          "session analysis evidence approvals library importer queries doctor report")
VIEWER = "live models pages widgets timeline panes app"
# The hook must start fast, and these folders are linked into it.
IN_THE_HOOK = ("capture/hook/", "shared/evidence/", "shared/approvals/")
READERS_ONLY = {"session", "analysis", "library", "importer", "queries", "doctor", "report", "cli"}
# Each of these libraries is used from one folder.
WRAPPED = {"boost/json": "shared/json/", "sodium": "shared/crypto/", "toml++": "shared/config/"}

# llmsnitch's files are full of Claude Code's words.
MAY_NAME_CLIENTS = ("shared/clients/", "shared/ingest/llmsnitch/", "tests/")
CLIENT_WORDS = re.compile("|".join([
    # Tools. Those whose names are ordinary words, which also head columns, count only when compared.
    r'"(Bash|PowerShell|MultiEdit|Notebook(Edit|Read)|Grep|Glob|Web(Fetch|Search)|TodoWrite|ExitPlanMode|'
    r'AskUserQuestion|apply_patch|exec_command|run_shell_command|read_file|write_file)"',
    r'[=!]= "(Read|Edit|Write|Agent|Task)"', r"mcp__",
    # Hook events and payload keys.
    r'"((Pre|Post)Tool\w+|(Before|After)(Tool|Agent)|UserPromptSubmit|hook_event_name|hookSpecificOutput)"',
    r'"(tool_(name|input|response|use_id)|toolUseResult|notebook_path|(old|new)_string|structuredPatch|bashEditDiff)"',
    # Variables and paths.
    r"CLAUDE|CODEX_|GEMINI_(CLI|SESSION|PROJECT)", r'[/" ]\.(claude|codex|gemini)\b', r"/etc/(claude|codex|gemini)",
]))

MAY_BE_LINUX_ONLY = ("shared/platform/", "capture/recorder/", "tests/")
LINUX_WORDS = re.compile(r"__linux__|<linux/|<sys/(epoll|eventfd|inotify|prctl|signalfd|syscall)\.h>|SO_PEERCRED|"
                         r'\b(syncfs|renameat2|statx|getdents64|gettid)\(|O_(PATH|TMPFILE)\b|"/proc/(self/exe|\{)')


@cache
def includes(path: Path) -> list[str]:
    return re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE)


def may_not_include(file: str, included: str) -> bool:
    top, folder = file.split("/")[:2]
    target = included.split("/")[0]
    order = {"shared": SHARED, "viewer": VIEWER}.get(top, "").split()
    client = re.match(r"clients/\w+/", included)
    return any([
        folder in order and target in order and order.index(target) > order.index(folder),
        top == "shared" and target in ("cli", "hook", *VIEWER.split()),
        file.startswith(IN_THE_HOOK) and target in READERS_ONLY,
        top in ("shared", "capture") and re.match("Q[A-Zt]", included),
        top != "tests" and client and not file.startswith(f"shared/{client[0]}"),
        top != "tests" and any(included.startswith(name) and not file.startswith(at) for name, at in WRAPPED.items()),
    ])


def faults_in_text(file: str, text: str) -> Iterator[str]:
    for number, line in enumerate(text.splitlines(), 1):
        code = re.sub(r"(^|\s)//.*", "", line)
        if not file.startswith(MAY_NAME_CLIENTS) and (word := CLIENT_WORDS.search(code)):
            yield f"{file}:{number}: {word[0].strip()} belongs in a client's folder"
        if not file.startswith(MAY_BE_LINUX_ONLY) and (word := LINUX_WORDS.search(code)):
            yield f"{file}:{number}: {word[0]} belongs in shared/platform/"


def faults_in(file: str) -> Iterator[str]:
    top, folder = file.split("/")[:2]
    if top == "shared" and folder not in SHARED.split():
        yield f"{file}: its folder has no place in the order"
    for name in includes(ROOT / file):
        if may_not_include(file, name):
            yield f"{file}: may not include {name}"
    yield from faults_in_text(file, (ROOT / file).read_text())
