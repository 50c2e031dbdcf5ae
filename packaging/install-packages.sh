#!/bin/bash
# Installs the Debian packages that are missing for some of: build, test, lint, sanitize.
set -euo pipefail

declare -A groups=(
    [build]="g++ cmake ninja-build ccache qt6-base-dev qt6-qpa-plugins libgl-dev fonts-dejavu-core libre2-dev
             libboost1.81-dev libsodium-dev libtomlplusplus-dev libfmt-dev libexpected-dev libzstd-dev
             libseccomp-dev"
    [test]="python3 python3-pytest python3-pytest-xdist python3-jsonschema python3-nacl python3-markdown-it
            ca-certificates bubblewrap socat curl git jq strace iproute2 procps util-linux binutils dpkg-dev file lintian
            desktop-file-utils appstream man-db groff zsh fish systemd clang-tidy"
    [lint]="git clang-format clang-tidy shellcheck python3-flake8 mypy"
    [sanitize]="clang-14 libclang-rt-14-dev"
)

wanted=()
for group in "$@"; do
    mapfile -t -O "${#wanted[@]}" wanted < <(xargs -n1 <<<"${groups[$group]}")
    # Node.js is often installed by other means.
    if [ "$group" = test ] && ! command -v npm >/dev/null; then wanted+=(npm); fi
done

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so see to these or their equivalents yourself: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

as_root=()
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Run this as root first: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo)
fi
echo "Installing: ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
