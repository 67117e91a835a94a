#!/bin/bash
# verbsfuzz sweep and minimize.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
printf 'ctx = ibv_open_device()\nmem = memory()\npd = ibv_alloc_pd(ctx) -> ok\nibv_alloc_td(ctx)\n' >td.vf

exits 1 verbsfuzz sweep --no-known --out out --json td.vf
json 'any(.findings[]; .known == "uar-map-failure" and (.program | contains("fail mmap:")))'
exits 1 verbsfuzz run out/findings
exits 0 verbsfuzz sweep td.vf
has stdout "met a known finding"

sed -i 's/ibv_alloc_td(ctx)/& fail mmap:1+=EAGAIN/' td.vf
exits 1 verbsfuzz minimize --json td.vf
json '.calls == 2 and (.program | endswith("ibv_alloc_td(ctx) fail mmap:1\n"))'

# The last call is within the contract only because the one before it may fail.
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'ibv_alloc_null_mr(pd) -> any' \
	'ibv_dealloc_pd(pd)' >doubt.vf
exits 0 verbsfuzz sweep doubt.vf
