#!/bin/bash
# The guest with siw: the reproducers fire there, and the mock is held to it.
# Slow: it boots the guest.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

VERBSFUZZ_GUEST_DRIVER=siw need_guest
confirmed=()
for folder in $(confirmed_on siw); do
	! fires "$folder" || confirmed+=("$folder")
done
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'cq = ibv_create_cq(ctx)' \
	'qp = ibv_create_qp(pd, cq) -> ok' 'connect(qp)' >iwarp.vf
may_find verbsfuzz run --backend vm --device siw0 --json iwarp.vf "${confirmed[@]}"
json '.machine.device == "siw0" and all(.results[1:][]; [.path | split("/")[-2]] - [.findings[].known] == [])'
json '.results[0] | all(.findings[]; .known) and (.skipped | map(.reason | test("connection manager")) == [true])'

exits 0 verbsfuzz diff --backend vm --device siw0 --json --generate 20 "$root"/corpus/{mr,import} \
	"$root"/corpus/providers/siw*.vf
json '.compared_calls > 300 and ([.compared_by_op[]] | add) == .compared_calls'
