"""Installs outside the checkout in each way that the manual offers, and uses the result."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile

import pytest

from harness import BIN, ROOT, SANITIZED, Home, require

BUILD = BIN.parent
SCENARIO = {"sessions": [{"prompt": "Go", "turns": [[{"tool": "Bash", "input": {"command": "echo made > made.txt"}}]]}]}
pytestmark = pytest.mark.skipif(SANITIZED, reason="sanitizer builds are not packaged")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def record(home, prefix, setup=True):
    """Has the real Claude Code call the installed hook, and returns the session's id."""
    program = prefix / "bin/aftertrace"
    truth = home.rig(SCENARIO, before=f"{shlex.quote(str(program))} setup --write" if setup else "true", seed=1 + setup)
    session = truth["results"][0]["session_id"]
    assert any((each["kind"], each["source"]) == ("call", "hook") for each in home.records(session))
    [call] = json.loads(run(program, "show", session, "--json", env=home.env))["calls"]
    assert call["outcome"] == "ok"
    return session


def use_everything(home, prefix):
    session = record(home, prefix)
    shot = home.path / "shot.png"
    run(prefix / "bin/aftertrace-viewer", session, "--screenshot", shot, env=home.env)
    assert shot.read_bytes().startswith(b"\x89PNG")
    run(prefix / "bin/aftertrace", "run", "--json", "-o", home.path / "events", "--", "true", env=home.env)
    assert '"exec"' in (home.path / "events").read_text()


@pytest.fixture(scope="module", autouse=True)
def own_manifests_set_aside():
    """Every install rewrites these. Those of a real one may be root's, and are what uninstalls it."""
    aside = BUILD / "own-manifests"
    aside.mkdir(exist_ok=True)
    for path in BUILD.glob("install_manifest*.txt"):
        if not (aside / path.name).exists():
            path.rename(aside / path.name)
    yield
    for path in BUILD.glob("install_manifest*.txt"):
        path.unlink()
    for path in aside.iterdir():
        path.rename(BUILD / path.name)
    aside.rmdir()


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    require(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "dpkg-dev and file")
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "-B", folder, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip", cwd=BUILD)
    names = {"capture": "aftertrace_*.deb", "viewer": "aftertrace-viewer_*.deb", "tarball": "*.tar.gz"}
    return {kind: next(folder.glob(name)) for kind, name in names.items()}


def dpkg(root, *arguments):
    """Qt and the C library come from the machine, so the scratch root's database does not know them."""
    for folder in "updates", "info":
        (root / "var/lib/dpkg" / folder).mkdir(parents=True, exist_ok=True)
    return run("dpkg", f"--root={root}", f"--log={root}/dpkg.log", "--force-not-root", "--force-depends",
               "--path-include=*", *arguments, env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"})


def test_install_to_any_prefix(home):
    prefix = home.path / "my tools"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    use_everything(home, prefix)
    for name in ("man/man1/aftertrace.1.gz", "man/man1/aftertrace-viewer.1.gz", "man/man8/aftertrace-signer.8.gz",
                 "bash-completion/completions/aftertrace", "zsh/site-functions/_aftertrace",
                 "fish/vendor_completions.d/aftertrace.fish", "icons/hicolor/scalable/apps/aftertrace.svg",
                 "aftertrace/plugin/.claude-plugin/plugin.json", "doc/aftertrace/copyright"):
        assert (prefix / "share" / name).stat().st_mode & 0o777 == 0o644, name
    unit = (prefix / "lib/systemd/system/aftertrace-signer.service").read_text()
    assert f'ExecStart="{prefix}/bin/aftertrace-signer" serve' in unit

    require(shutil.which("desktop-file-validate") and shutil.which("appstreamcli"), "desktop-file-utils and appstream")
    assert run("desktop-file-validate", prefix / "share/applications/aftertrace.desktop") == ""
    run("appstreamcli", "validate", "--no-net", *(prefix / "share/metainfo").iterdir())


def test_the_packages_install_upgrade_and_go(home, packages):
    root = home.path / "root"
    dpkg(root, "--install", packages["capture"], packages["viewer"])
    use_everything(home, root / "usr")

    newer = home.path / "newer"
    run("dpkg-deb", "--raw-extract", packages["capture"], newer)
    control = newer / "DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", r"\g<0>.1", control.read_text()))
    run("dpkg-deb", "-Znone", "--root-owner-group", "--build", newer)
    assert " over " in dpkg(root, "--install", home.path / "newer.deb")
    record(home, root / "usr", setup=False)

    dpkg(root, "--purge", "aftertrace-viewer", "aftertrace")
    assert not (root / "usr").exists()


def test_the_packages_follow_debian_policy(packages):
    require(shutil.which("lintian"), "lintian")
    run("lintian", "--fail-on", "error", packages["capture"], packages["viewer"])
    assert "qt" not in run("dpkg-deb", "--field", packages["capture"], "Depends")
    assert "libqt6widgets6" in run("dpkg-deb", "--field", packages["viewer"], "Depends")


def test_the_tarball_is_static_and_carries_its_notices(home, packages):
    with tarfile.open(packages["tarball"]) as tarball:
        tarball.extractall(home.path)
    [prefix] = home.path.glob("aftertrace-*")
    assert not (prefix / "bin/aftertrace-viewer").exists()
    assert "NEEDED" not in run("readelf", "--dynamic", prefix / "bin/aftertrace")
    papers = prefix / "share/doc/aftertrace"
    for package in re.findall(r"`(lib\S+)` \|", (papers / "NOTICES.md").read_text()):
        assert "opyright" in (papers / f"notices/{package}.txt").read_text()
    record(home, prefix)


def test_a_fresh_clone_builds_without_qt_and_then_with_it(tmp_path):
    require((ROOT / ".git").exists(), "a git checkout")
    clone = tmp_path / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    # The same flags as this build's, so that ccache has every object already.
    [werror] = re.findall(r"(?m)^AFTERTRACE_WERROR:.*", (BUILD / "CMakeCache.txt").read_text())

    def install(name, wanted, unwanted):
        run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-D{werror}", f"-DAFTERTRACE_VIEWER={wanted}",
            f"-DAFTERTRACE_RECORDER={wanted}", f"-DCMAKE_DISABLE_FIND_PACKAGE_Qt6={unwanted}", cwd=clone)
        run("cmake", "--build", "build", "--parallel", os.cpu_count(), cwd=clone)
        run("cmake", "--install", "build", "--prefix", tmp_path / name, cwd=clone)
        return tmp_path / name

    server, desktop = install("server", "OFF", "ON"), install("desktop", "ON", "OFF")
    shutil.rmtree(clone)
    assert sorted(path.name for path in (server / "bin").iterdir()) == ["aftertrace", "aftertrace-signer"]
    record(Home(tmp_path / "first"), server)
    use_everything(Home(tmp_path / "second"), desktop)
