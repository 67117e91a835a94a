#!/bin/bash
# The seeds and tests/programs/ give their stated results, with nothing skipped, and sweep clean.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 0 verbsfuzz run --json "$root/corpus" "$root/tests/programs" "$root/bench/program.vf"
json '.programs > 40 and .skipped_calls == 0'
json 'all(.results[]; .checked_for_leaks and .unmodelled == 0 and .idle_faults == [])'

# An op counts if a seed calls it, or a seed's teardown does.
may_find verbsfuzz run --json --trace "$root/corpus" "$root/corpus/providers"
jq -r '.results[].trace[] | select(.result != "skipped") | .op' stdout >used
sed -nE 's/^([a-z_0-9]+ = )?([A-Za-z_0-9.]+)\(.*/\2/p' "$root"/corpus/pyverbs/*.vf >>used
for op in $(verbsfuzz ops --json | jq -r '.ops[].name'); do
	grep -qxF "$op" used || fail "no seed uses $op"
done

exits 0 verbsfuzz sweep --json "$root/corpus"
json '.runs > 3000 and .steered > 0'

# mlx5 keeps the key through this rereg, so nobody can say that the receive's key is dead.
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'cq = ibv_create_cq(ctx)' \
	'qp = ibv_create_qp(pd, cq)' 'link = connect(qp)' 'mem = memory()' 'mr = ibv_reg_mr(pd, mem)' \
	'ibv_post_recv(link, mr)' 'ibv_rereg_mr(mr, pd=pd)' 'send(link, mr)' >reused.vf
exits 0 verbsfuzz run reused.vf

# After this failure the kernel may fill a ring that the library has not mapped.
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'cq = ibv_create_cq(ctx)' \
	'ibv_resize_cq(cq) fail ioctl:1 -> fails' 'qp = ibv_create_qp(pd, cq)' 'connect(qp)' >resized.vf
exits 0 verbsfuzz run resized.vf
has stdout 'skipped connect'

# The leave would wait for the event that the other thread is about to get.
printf '%s\n' 'events = rdma_create_event_channel()' 'id = rdma_create_id(events, ps=UDP)' 'rdma_resolve_addr(id)' \
	'rdma_get_cm_event(events)' 'group = rdma_join_multicast(id)' \
	'T2: rdma_get_cm_event(events) pause after write:1' 'rdma_leave_multicast(group)' >leave.vf
exits 0 verbsfuzz run leave.vf
has stdout 'skipped rdma_leave_multicast'
