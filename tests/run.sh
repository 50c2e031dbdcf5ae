#!/bin/bash
# Installs what is missing, builds, and runs the tests.
# With --sanitize it runs the unit and command-line tests under ASan and UBSan, in a build of their own.
set -euo pipefail
cd "$(dirname "$0")/.."

build=build
# Warnings are errors in CI only, so that the quick start's build is reused and a newer compiler fails nobody's tests.
options=("-DAFTERTRACE_WERROR=${CI:-OFF}" -DAFTERTRACE_TESTS=ON)
suites=(tests)
case ${1:-} in
    "") ;;
    --sanitize)
        build="build-sanitize"
        # Unoptimised, which builds twice as fast. The recorder is left out because LeakSanitizer needs ptrace too.
        options=(-DAFTERTRACE_TESTS=ON -DCMAKE_BUILD_TYPE=None "-DAFTERTRACE_SANITIZE=address,undefined"
                 -DAFTERTRACE_VIEWER=OFF -DAFTERTRACE_RECORDER=OFF)
        suites=(tests/cli)
        export AFTERTRACE_SANITIZED=1
        ;;
    *) echo "usage: tests/run.sh [--sanitize]" >&2 && exit 2 ;;
esac

packaging/install-packages.sh build test
cmake -S . -B "$build" -G Ninja "${options[@]}"
cmake --build "$build" --parallel "$(nproc)"
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)"
AFTERTRACE_BIN=$PWD/$build/bin /usr/bin/python3 -m pytest -q --numprocesses "$(nproc)" --dist loadfile "${suites[@]}"
