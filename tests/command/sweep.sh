#!/bin/bash
# verbsfuzz sweep and minimize.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

a_finding '^sanitizer: ' 'fail alloc:[0-9]+ -> any\n$'
sed 's/ fail .*//' "$finding/program.vf" >plain.vf
exits 1 verbsfuzz sweep --no-known --out out --json plain.vf
json "any(.findings[]; .known == \"$known\" and (.program | contains(\"fail alloc:\")))"
exits 1 verbsfuzz run out/findings
exits 0 verbsfuzz sweep plain.vf
has stdout "met a known finding"

sed 's/fail alloc:[0-9]*/&+/' "$finding/program.vf" >lasting.vf
exits 1 verbsfuzz minimize --json lasting.vf
json '.program | test("fail alloc:[0-9]+\n$")'

# The last call is within the contract only because the one before it may fail.
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'ibv_alloc_null_mr(pd) -> any' \
	'ibv_dealloc_pd(pd)' >doubt.vf
exits 0 verbsfuzz sweep doubt.vf

# Ctrl-C keeps what was found, and is no pass.
set -m
verbsfuzz sweep --no-known --out stopped plain.vf "$root"/corpus{,,,,,,,} >stdout 2>stderr &
eventually compgen -G 'stopped/findings/*/finding.json'
kill -INT $!
wait $! && fail "an interrupted sweep passed"
has stdout interrupted
has stdout "replay: verbsfuzz run stopped/findings/"
