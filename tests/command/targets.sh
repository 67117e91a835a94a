#!/bin/bash
# The targets as plain libFuzzer binaries.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
for target in mr mw buffer import umem dmabuf drm all; do
	exits 0 "$build/targets/${target}_fuzzer" -runs=1000 -seed=1
	has stderr "Done 1000 runs"
done

verbsfuzz show --binary "$root/reproducers/uar-map-failure" >input
exits 0 "$build/targets/mr_fuzzer" input
VERBSFUZZ_NO_KNOWN=1 exits 77 "$build/targets/mr_fuzzer" input
has stderr "ASSERTION FAILED: kernel objects: destroy of an unrelated object in mlx5_free_uar"

mkdir texts
exits 0 "$build/targets/parser_fuzzer" -runs=20000 -seed=1 texts "$root/corpus"
