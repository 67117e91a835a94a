#!/bin/bash
# Every provider opens and runs its lifecycles, and whatever that finds is known.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

seeds=$root/corpus/providers
exits 0 verbsfuzz ops --json
for provider in $(jq -r '.ops[0].providers[2:][]' stdout); do
	grep -qx "provider $provider" "$seeds/$provider.vf" || fail "$provider has no seed"
done
may_find verbsfuzz run --json "$seeds"
json ".programs == $(find "$seeds" -name '*.vf' | wc -l) and .skipped_calls == 0"
json 'all(.results[]; .unmodelled == 0 and all(.findings[]; .known))'
exits 0 verbsfuzz sweep --json "$seeds"
json '.runs > 2000'

exits 0 verbsfuzz ops
grep -Eq '^efadv_create_cq +\. \. x( \.)+$' stdout || fail "the table lacks efa's own call"

# A bind is posted, but nothing is claimed of work that the fake device never does.
{ cat "$seeds/mlx4.vf" && echo 'send(link, mr)'; } >traffic.vf
exits 0 verbsfuzz run traffic.vf
has stdout "skipped send: the fake kernel does no such work for this provider"

exits 0 verbsfuzz exec --provider efa -- ibv_devinfo
has stdout efa_0
has stderr "does no work that is posted to it"
# Only netlink names its driver.
exits 0 verbsfuzz exec --provider siw -- ibv_devinfo
has stdout siw0

exits 0 "$root/scripts/list-defects"
diff stdout "$root/docs/defects.md" || fail "docs/defects.md is out of date"

# cxgb4's destroy would flush these into a CQ that is too small, which is the caller's fault.
printf '%s\n' 'provider cxgb4' 'ctx = ibv_open_device()' 'cq = ibv_create_cq(ctx)' 'pd = ibv_alloc_pd(ctx)' \
	'qp = ibv_create_qp(pd, cq, max_recv_wr=4096)' 'connect(qp)' 'mem = memory()' 'mr = ibv_reg_mr(pd, mem)' \
	'fill_queues(qp, mr, repeat=63)' >overrun.vf
may_find verbsfuzz run overrun.vf
has stdout 'skipped fill_queues: the CQ has no room'
