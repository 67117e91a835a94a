#!/bin/bash
# A finding that 200 calls hide comes out with at most 10, under the same title.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

a_finding '^sanitizer: ' '^provider mlx5\n[^\n]*\('
{
	echo 'noise = ibv_open_device()'
	for i in {1..33}; do
		cat <<-EOF
			pd$i = ibv_alloc_pd(noise)
			mem$i = memory(size=16384)
			mr$i = ibv_reg_mr(pd$i, mem$i, length=$((i * 100)), access=LOCAL_WRITE)
			ibv_reg_mr(pd$i, mem$i, length=64) fail ioctl:1
			ibv_dereg_mr(mr$i)
			ibv_dealloc_pd(pd$i)
		EOF
		((i != 20)) || grep -v '^provider' "$finding/program.vf"
	done
} >long.vf
verbsfuzz show --binary long.vf >clusterfuzz-testcase-minimized-mr_fuzzer-5
for input in long.vf clusterfuzz-*; do
	exits 1 verbsfuzz minimize --json "$input"
	# shellcheck disable=SC2016 # jq expands it
	json --arg title "$title" '.calls <= 10 and .title == $title'
done
