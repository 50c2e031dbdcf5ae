#!/bin/bash
# Installs what is missing, builds, and runs the tests.
# With --sanitize it runs those that need no real client or package under ASan and UBSan, in a build of their own.
set -euo pipefail
cd "$(dirname "$0")/.."

preset="test" build=build packages=(build test) left_out=()
if [ -n "${CI:-}" ]; then preset=ci build="build-ci"; fi
case ${1:-} in
    "") ;;
    --sanitize)
        preset=sanitize build="build-sanitize" packages+=(sanitize)
        left_out=(--ignore=tests/{clients,packaging,recorder})
        export AFTERTRACE_SANITIZED=1
        ;;
    *) echo "usage: tests/run.sh [--sanitize]" >&2 && exit 2 ;;
esac

packaging/install-packages.sh "${packages[@]}"
cmake --preset "$preset"
cmake --build --preset "$preset" --parallel "$(nproc)"
echo "built after $SECONDS s"
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)"
AFTERTRACE_BIN=$PWD/$build/bin /usr/bin/python3 -m pytest -q --numprocesses "$(nproc)" --dist loadfile --durations 10 \
    "${left_out[@]}"
