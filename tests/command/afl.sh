#!/bin/bash
# AFL++ finds, stores and resumes as libFuzzer does, and its files replay as they are.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_fewer_providers
exits 0 "$root/scripts/build" --variant afl target-all
exits 0 verbsfuzz fuzz --engine afl --no-seeds --time 10 --seed 1 --out steered --json
json '.stability >= 98'
compgen -G 'steered/.work/afl/*/queue/*libmutator*' >/dev/null || fail "our mutator found nothing"
exits 1 verbsfuzz fuzz --engine afl --no-known --time 15 --jobs 2 --seed 1 --out out --json
json '.engine == "afl" and (.findings | length) > 0 and .unreproduced == 0'
exits 1 verbsfuzz run out/findings/*/input.bin
set -m # or a background command would ignore Ctrl-C
verbsfuzz fuzz --no-seeds --time 0 --out out >/dev/null 2>&1 &
eventually libfuzzer_has_read_over 20
kill -INT $!
exits 0 wait $!
set +m
! pgrep -f "$scratch/out" || fail "a job is left"
! pgrep -f "^$build/afl/targets/" || fail "a target is left"
