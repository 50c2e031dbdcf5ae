"""Holds `doctor`'s view of the settings against the Agent SDK's, which runs Claude Code's own merge."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import AFTERTRACE, CURRENT_VERSION, has_namespaces, require

SDK_VERSION = "0.3.358"
ORACLE = """
import {resolveSettings} from '@anthropic-ai/claude-agent-sdk';
const {sandbox = {}, permissions = {}} = (await resolveSettings({cwd: process.argv[1]})).effective;
console.log(JSON.stringify({sandbox, permissions}));
"""
USER, PROJECT, LOCAL = ".claude/settings.json", "shop/.claude/settings.json", "shop/.claude/settings.local.json"
MANAGED, DROP_IN = "etc/claude-code/managed-settings.json", "etc/claude-code/managed-settings.d/{}.json"


def layer(number, **sandbox):
    return {"permissions": {"deny": ["WebFetch", f"Read(./{number})"], "defaultMode": ["default", "plan"][number % 2]},
            "sandbox": {"enabled": number % 2 == 0, "excludedCommands": [f"tool{number}"],
                        "network": {"httpProxyPort": 8000 + number, "allowedDomains": [f"{number}.example"]},
                        **sandbox}}


THREE = {USER: layer(1, failIfUnavailable=True), PROJECT: layer(2, allowUnsandboxedCommands=False), LOCAL: layer(3)}
CASES = {
    "nothing": {},
    "project over user": {USER: layer(1), PROJECT: layer(2)},
    "local over project": THREE,
    "managed over all": {**THREE, MANAGED: layer(4)},
    "drop-ins by name": {**THREE, MANAGED: layer(4), DROP_IN.format("b"): layer(5), DROP_IN.format("a"): layer(6),
                         DROP_IN.format(".hidden"): layer(7)},
    "fetched policy, signed out": {**THREE, MANAGED: layer(4), ".claude/remote-settings.json": layer(5)},
    "invalid JSON": {**THREE, LOCAL: '{"sandbox": {"enabled": true},}'},
    "byte-order mark": {**THREE, LOCAL: "\ufeff" + json.dumps(layer(3))},
    "a flag as text": {**THREE, LOCAL: layer(3, enabled="true")},
    "a list as text": {**THREE, PROJECT: layer(2, excludedCommands="git")},
    "no retention": {**THREE, LOCAL: {**layer(3), "cleanupPeriodDays": 0}},
    "unknown event": {**THREE, LOCAL: {**layer(3), "hooks": {"Nonsense": []}}},
}


@pytest.fixture(scope="module")
def sdk():
    require(shutil.which("npm") and has_namespaces(), "npm, and bubblewrap with user namespaces")
    prefix = Path.home() / ".cache" / "claude-rig" / f"sdk-{SDK_VERSION}"
    if not (prefix / "node_modules/.package-lock.json").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--omit=optional", "--legacy-peer-deps",
                        "--prefix", prefix, f"@anthropic-ai/claude-agent-sdk@{SDK_VERSION}"], check=True)
    return prefix


def test_precedence_is_claude_codes_own(home, sdk):
    def seen_by(*command):
        """In a namespace where a scratch folder stands in for /etc."""
        isolate = ["bwrap", "--unshare-net", "--dev-bind", "/", "/", "--bind", home.path / "etc", "/etc"]
        return json.loads(subprocess.run([*isolate, *command], cwd=sdk, env=home.env, check=True,
                                         stdout=subprocess.PIPE, timeout=120).stdout)

    ours, theirs = {}, {}
    for name, files in CASES.items():
        for folder in ".claude", "shop", "etc":
            shutil.rmtree(home.path / folder, ignore_errors=True)
            (home.path / folder).mkdir()
        for path, content in files.items():
            home.write(path, content if isinstance(content, str) else json.dumps(content))
        theirs[name] = seen_by(Path(shutil.which("node")).resolve(), "--input-type=module", "-e", ORACLE, home.project)
        ours[name] = seen_by(AFTERTRACE, "doctor", "--show-settings", "--project", home.project,
                             "--claude-version", CURRENT_VERSION)
    assert ours == theirs
    assert theirs["managed over all"]["sandbox"]["network"]["httpProxyPort"] == 8004
