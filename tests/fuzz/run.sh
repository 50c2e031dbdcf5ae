#!/bin/bash
# Builds the libFuzzer targets and runs each briefly: run.sh [SECONDS_EACH [TARGET...]]
# Each line of seeds/TARGET.txt is one seed. Corpora and failing inputs stay in build-sanitize/fuzz/.
# FUZZ_RUNS=N tries the same N inputs each time instead, whatever the machine's speed.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-10}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(basename -s _fuzz.cpp tests/fuzz/*_fuzz.cpp)
out=build-sanitize/fuzz
limits=(-max_total_time="$seconds")
[ -z "${FUZZ_RUNS:-}" ] || limits=(-seed=1 -runs="$FUZZ_RUNS")

packaging/install-packages.sh build sanitize
cmake --preset sanitize
cmake --build --preset sanitize --parallel "$(nproc)" --target "${targets[@]/%/_fuzz}"

for target in "${targets[@]}"; do
    corpus=$out/corpus/$target
    if [ -n "${FUZZ_RUNS:-}" ]; then corpus=$out/fresh-corpus && rm -rf "$corpus"; fi
    mkdir -p "$corpus"
    awk -v folder="$corpus" '{ printf "%s", $0 > (folder "/seed-" NR) }' "tests/fuzz/seeds/$target.txt"
    if ! "$out/${target}_fuzz" "${limits[@]}" -max_len=4096 -timeout=30 \
        -artifact_prefix="$out/$target-" "$corpus" 2>"$out/$target.log"; then
        tail -n 60 "$out/$target.log"
        exit 1
    fi
    echo "$target: $(tail -n 1 "$out/$target.log")"
done
