#!/bin/bash
# The targets as plain libFuzzer binaries.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

for target in mr mw buffer import umem dmabuf drm queue cm threads all; do
	exits 0 "$build/targets/${target}_fuzzer" -runs=1000 -seed=1
	has stderr "Done 1000 runs"
	has stderr "Extra Counters"
done

a_finding '^results: '
verbsfuzz show --binary "$finding" >input
exits 0 "$build/targets/all_fuzzer" input
VERBSFUZZ_NO_KNOWN=1 exits 77 "$build/targets/all_fuzzer" input
has stderr "ASSERTION FAILED: $title"

mkdir texts
exits 0 "$build/targets/parser_fuzzer" -runs=20000 -seed=1 texts "$root/corpus"
