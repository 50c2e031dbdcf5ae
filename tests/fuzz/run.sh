#!/bin/bash
# Builds the libFuzzer targets and runs each briefly: run.sh [SECONDS_EACH [TARGET...]]
# Each line of seeds/TARGET.txt is one seed. Corpora and failing inputs stay in build/fuzz/.
# FUZZ_RUNS=N tries the same N inputs each time instead, whatever the machine's speed.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-10}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(json redact shell record transcript)
sanitizers=${FUZZ_SANITIZERS-address,undefined}
compiler=${FUZZ_CXX:-clang++-14}
out=build/fuzz
limits=(-max_total_time="$seconds")
[ -z "${FUZZ_RUNS:-}" ] || limits=(-seed=1 -runs="$FUZZ_RUNS")

sources_of() {
    echo "tests/fuzz/$1_fuzz.cpp" shared/base/{text,unicode,clock,path,glob,result,fmt_library}.cpp
    case $1 in
        json) echo shared/json/*.cpp ;;
        redact) echo shared/{json,redact}/*.cpp shared/{base/file,base/directory,config/node,crypto/hash}.cpp ;;
        shell) echo shared/shell/*.cpp ;;
        record) echo shared/json/*.cpp shared/{crypto/hash,record/chain,record/record}.cpp ;;
        transcript) echo shared/json/*.cpp shared/claude/{transcript_line,hook_payload,outcomes,usage}.cpp ;;
        *) echo "unknown target: $1" >&2 && return 2 ;;
    esac
}

sources=$(for target in "${targets[@]}"; do sources_of "$target" || exit; done | xargs -n1 | sort -u)
xargs dirname <<<"$sources" | sed "s|^|$out/|" | xargs mkdir -p
launcher=()
if command -v ccache >/dev/null; then launcher=(env "CCACHE_BASEDIR=$PWD" ccache); fi
xargs -P "$(nproc)" -I{} "${launcher[@]}" "$compiler" -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
    "-fsanitize=fuzzer-no-link${sanitizers:+,$sanitizers}" -fno-sanitize-recover=all -Ishared -Itests \
    -c {} -o "$out/{}.o" <<<"$sources"

for target in "${targets[@]}"; do
    mapfile -t objects < <(sources_of "$target" | xargs printf "$out/%s.o\n")
    "$compiler" "-fsanitize=fuzzer${sanitizers:+,$sanitizers}" "${objects[@]}" -lre2 -lsodium -o "$out/$target"
    corpus=$out/corpus/$target
    if [ -n "${FUZZ_RUNS:-}" ]; then corpus=$out/fresh-corpus && rm -rf "$corpus"; fi
    mkdir -p "$corpus"
    awk -v folder="$corpus" '{ printf "%s", $0 > (folder "/seed-" NR) }' "tests/fuzz/seeds/$target.txt"
    if ! "$out/$target" "${limits[@]}" -max_len=4096 -timeout=30 \
        -artifact_prefix="$out/$target-" "$corpus" 2>"$out/$target.log"; then
        tail -n 60 "$out/$target.log"
        exit 1
    fi
    echo "$target: $(tail -n 1 "$out/$target.log")"
done
