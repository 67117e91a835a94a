#!/bin/bash
# cli/coverage/uncalled.txt names each exported verb that no op calls, and no other.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

tree=$(configured RDMA_CORE_SOURCE)
# What IBVERBS_PRIVATE has is for the providers alone.
sed '/^IBVERBS_PRIVATE/,$d' "$tree/libibverbs/libibverbs.map.in" | cat - "$tree"/providers/*/lib*.map |
	sed -nE 's/^[[:space:]]*([a-z_0-9]+);.*/\1/p' | sort -u >exported
find "$build/CMakeFiles/harness.dir/fuzz/ops" -name '*.o' -exec nm --undefined-only --just-symbols {} + |
	sort -u | comm -12 exported - >called
has called ibv_alloc_pd

# unlisted LIST: the verbs that are neither called nor in it. The file `stale` has those that are both.
unlisted() {
	grep -v '^#' "$1" | tr -s ' ' '\n' | sed '/^$/d; s/\*/.*/g' >patterns
	grep -xf patterns called >stale || true
	comm -23 exported called | grep -vxf patterns
}

unlisted "$root/cli/coverage/uncalled.txt" >stdout || true
[[ ! -s stale ]] || fail "these are listed, but an op calls them: $(cat stale)"
# Another release has other verbs.
! is_default_tree || [[ ! -s stdout ]] || fail "these need an op or a reason"

echo ibv_alloc_pd >wrong
exits 0 unlisted wrong
has stdout ibv_wc_status_str
has stale ibv_alloc_pd
