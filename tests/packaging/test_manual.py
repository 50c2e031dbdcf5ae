"""The pages and completions that the build writes from the commands' own descriptions."""

import re
import shutil
import subprocess

import pytest

from harness import BIN, ROOT, require

WRITTEN = BIN.parent / "packaging/manual/written"

# Each prints the candidates for the last word of $LINE. zsh completes only on a terminal, so it gets one.
COMPLETERS = {
    "bash": """source "$WRITTEN/aftertrace.bash"; read -ra COMP_WORDS <<< "$LINE"
               [[ $LINE == *' ' ]] && COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
               _aftertrace; echo "${COMPREPLY[@]}" """,
    "fish": 'source $WRITTEN/aftertrace.fish; complete -C "$LINE" | cut -f1',
    "zsh": r"""zmodload zsh/zpty; zpty shell zsh -f -i
               zpty -w shell 'fpath=($WRITTEN $fpath); autoload compinit; compinit -u -D'
               zpty -w shell 'aftertrace() { print -r -- "<""got>" $@[-1] "<""end>" }'
               zpty -w shell "$LINE"$'\t'; zpty -r -m shell seen '*<end>*'; print -r -- ${${seen##*<got>}%%<end>*}""",
}


def test_the_committed_commands_page_is_current():
    assert (ROOT / "docs/commands.md").read_text() == (WRITTEN / "commands.md").read_text(), \
        "run: cmake --build build --target update-commands-page"


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\(([\w./#-]+)\)", page.read_text()):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def rendered(page):
    done = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True, check=True,
                          env={"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "MANWIDTH": "120"})
    assert done.stderr == ""
    return done.stdout


def test_every_flag_in_help_is_in_a_man_page():
    require(shutil.which("groff") and shutil.which("man"), "man and groff")
    pages = {(BIN / "aftertrace", file.stem): WRITTEN / f"man1/aftertrace-{file.stem}.1.gz"
             for file in (ROOT / "capture/cli/commands").glob("*.cpp")}
    pages[(BIN / "aftertrace",)] = WRITTEN / "man1/aftertrace.1.gz"
    pages[(BIN / "aftertrace-signer",)] = ROOT / "packaging/man/aftertrace-signer.8.in"
    pages[(BIN / "aftertrace-viewer",)] = ROOT / "packaging/man/aftertrace-viewer.1.in"
    for command, page in pages.items():
        said = subprocess.run([*command, "--help"], capture_output=True, text=True, stdin=subprocess.DEVNULL,
                              env={"QT_QPA_PLATFORM": "offscreen"}, check=True).stdout
        flags = set(re.findall(r"^\s+(?:-\w, ?)?(--[a-z-]+)", said, re.MULTILINE)) - {"--help-all"}
        assert flags <= set(re.findall(r"--[a-z-]+", rendered(page))), command


@pytest.mark.parametrize("shell", COMPLETERS)
def test_completions(home, shell):
    require(shutil.which(shell), shell)
    home.event("SessionStart", "abc123")
    home.write("notes.txt", "")
    cases = {"doc": "doctor", "setup --no-": "--no-guard", "export --format bu": "bundle", "files ab": "abc123",
             "files --js": "--json", "file not": "notes.txt", "export latest -o not": "notes.txt",
             "verify ab": "abc123"}
    for typed, expected in cases.items():
        done = subprocess.run([shell, "-c", COMPLETERS[shell]], cwd=home.path, capture_output=True, text=True,
                              env={**home.env, "WRITTEN": str(WRITTEN), "LINE": f"aftertrace {typed}"}, timeout=120)
        assert done.stdout.split() == [expected], done.stderr
