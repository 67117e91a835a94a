#!/bin/bash
# The real backend as an ordinary user of a shared host has it. The host is the guest.
# Slow: it boots the guest.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_guest
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'cq = ibv_create_cq(ctx)' 'mem = memory()' \
	'ibv_create_qp(pd, cq, type=RAW_PACKET)' 'ibv_reg_mr(pd, mem, length=-4)' 'ibv_reg_mr(pd, mem) -> ok' >program.vf 2>/dev/null
chmod -R a+rX "$scratch"
cat >both <<EOF
chmod a+rw /dev/infiniband/*
for option in --json '--json --risky'; do
	setpriv --reuid=65534 --regid=65534 --clear-groups \\
		verbsfuzz run --backend real --out /dev/shm/out \$option program.vf 2>/dev/null
done
EOF
exits 0 "$root/scripts/in-guest" bash both
json --slurp 'map(.with_findings) == [0, 0]
	and map([.results[0].skipped[] | [.line, (.reason | test("this user|--risky"))]]) == [[[5, true], [6, true]], [[5, true]]]'
