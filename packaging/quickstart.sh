#!/bin/bash
# Builds aftertrace and shows it on an example. It does not touch any agent's settings, or your own store.
set -euo pipefail
cd "$(dirname "$0")/.."

packaging/install-packages.sh build
[ -f build/build.ninja ] || cmake --preset quickstart
cmake --build build

export AFTERTRACE_DIR PAGER=
AFTERTRACE_DIR=$(mktemp -d -t aftertrace-demo-XXXXXX)
build/bin/aftertrace demo "$AFTERTRACE_DIR" >/dev/null

printf '\n$ aftertrace list\n'
build/bin/aftertrace list
printf '\n$ aftertrace review\n'
build/bin/aftertrace review

cat <<EOF

Ask the example more:   AFTERTRACE_DIR=$AFTERTRACE_DIR build/bin/aftertrace file config/production.yml
Install:                sudo cmake --install build
Record your sessions:   aftertrace setup --write
EOF
if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    setsid --fork build/bin/aftertrace-viewer </dev/null >/dev/null
else
    echo "There is no display, so the viewer was not opened."
fi
