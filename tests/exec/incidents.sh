#!/bin/bash
# The faults of a cluster, one by one and in a sweep.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application incidents "$root/tests/exec/incidents.c"
while read -r provider fault text; do
	exits 0 verbsfuzz exec --provider "$provider" --fail "$fault" ./incidents
	has stdout "$text"
	[[ ! -s stderr ]] || fail "$fault on $provider is not quiet"
done <<EOF
mlx5 completion:7 remote operation error
rxe completion:7=RNR_RETRY_EXC_ERR RNR retry counter exceeded
mlx5 late:3 timeout
rxe peer:100 transport retry counter exceeded
mlx5 port:2 port error
mlx5 unplug:9 local catastrophic error
EOF
exits 0 verbsfuzz exec --fail peer:101 ./incidents
has stderr "never fired"
exits 2 verbsfuzz exec --fail completion:1=RETRY_EXC ./incidents
has stderr RETRY_EXC_ERR
exits 2 verbsfuzz exec --fail pear:1 ./incidents
has stderr "'peer'"

exits 0 verbsfuzz exec ./incidents early
exits 1 verbsfuzz exec --fail late:3 ./incidents early
has stderr "completions: MR released while work owns it in main"
exits 1 verbsfuzz exec --fail destroy:2 ./incidents
has stderr "memory freed while registered"

# A loop gives three points of each kind. Its one exit gives one finding, which ranks low.
exits 1 verbsfuzz exec --sweep --json ./incidents leak
json '.points < 50 and (.findings | length == 1)'
json '.findings[0] | .severity == "low" and (.also | length == 4) and (.fail | test("^completion:"))'
exits 0 verbsfuzz exec --sweep --provider rxe ./incidents
exits 1 verbsfuzz exec --sweep --provider rxe --refuse-destroys ./incidents
has stdout "memory freed while registered"

# A sweep shows no output, but a sanitizer's report is passed on.
build_application sanitized "$root/tests/exec/incidents.c" -fsanitize=address
ASAN_OPTIONS=detect_leaks=0 exits 1 verbsfuzz exec --sweep --provider rxe ./sanitized overflow
has stdout "AddressSanitizer: heap-buffer-overflow"

# Either side of a pair
may_find verbsfuzz exec --sweep --json --timeout 1 --provider rxe --server "rdma_server -s 127.0.0.1" rdma_client
json '.points > 10 and .status == 0 and .untested == null'
may_find verbsfuzz exec --sweep --json --timeout 1 --provider rxe --client rdma_client rdma_server -s 127.0.0.1
json '.points > 10 and .status == 0 and .untested == null'
