"""The lint reports faults that are planted for it."""

import shutil

import pytest

import layers
import tidy
from harness import require


def test_clang_tidy_looks_inside_a_unit(tmp_path):
    require(shutil.which("clang-tidy"), "clang-tidy")
    source = tmp_path / "shared" / "base" / "planted.cpp"
    source.parent.mkdir(parents=True)
    source.write_text("int* nothing() {\n    return 0;\n}\n")
    unit = tmp_path / "unit.cxx"
    unit.write_text(f'#include "{source}"\n')
    assert "planted.cpp:2:12: error: use nullptr" in tidy.findings_in(unit, "--", "-std=c++20")
    source.write_text("int* nothing() {\n    return nullptr;\n}\n")
    assert tidy.findings_in(unit, "--", "-std=c++20") == ""


@pytest.mark.parametrize("code", ['tool == "Bash"', 'tool == "Edit"', 'starts_with("mcp__")', 'body["tool_input"]',
                                  'getenv("CLAUDE_PID")', 'home + "/.codex"', 'event == "BeforeTool"'])
def test_a_clients_words_stay_in_its_folder(code):
    assert len(list(layers.faults_in_text("shared/rules/a.cpp", code))) == 1
    assert list(layers.faults_in_text("shared/clients/codex/a.cpp", code)) == []


@pytest.mark.parametrize("file, included", [
    ("shared/rules/a.cpp", "clients/claude_code/settings.h"), ("shared/clients/codex/a.cpp", "clients/claude_code/a.h"),
    ("shared/effects/a.cpp", "rules/rule_set.h"), ("capture/hook/a.cpp", "library/library.h"),
    ("shared/report/a.cpp", "QString")])
def test_includes_point_one_way(file, included):
    assert layers.may_not_include(file, included)
    assert not layers.may_not_include(file, "base/text.h")


def test_linux_calls_stay_in_one_folder():
    assert len(list(layers.faults_in_text("shared/store/a.cpp", "syncfs(folder);"))) == 1
    assert list(layers.faults_in_text("shared/platform/a.cpp", "syncfs(folder);")) == []
