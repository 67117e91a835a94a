#!/bin/bash
# Debian's own programs, as a client and a server on two hosts, as a user with no privilege.
# RUNS=20 repeats each.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 0 mpicc -g "$root/tests/exec/mpi/allreduce.c" -o allreduce
mkdir -p copy/{bin,libexec}
cp "$build/bin/verbsfuzz" copy/bin
cp "$build"/libexec/{kernel-server,libverbsfuzz-preload.so} copy/libexec
chmod -R a+rwX "$scratch"
command=(env "HOME=$scratch" timeout 120 "$scratch/copy/bin/verbsfuzz" exec --json)
((EUID)) || command=(setpriv --reuid=65534 --regid=65534 --clear-groups "${command[@]}")

# passes TITLES ARGUMENT...: it exits with 0, and each finding matches TITLES. docs/figures.md says why
# those are real.
passes() {
	for ((run = 0; run < ${RUNS:-1}; run++)); do
		may_find "${command[@]}" --provider "$provider" "${@:2}"
		# shellcheck disable=SC2016 # jq expands it
		json --arg titles "$1" '.status == 0 and .unmodelled == [] and all(.findings[] | ., .also[]; .title | test($titles))'
		! grep -i 'invalid data\|mismatch\|corrupt' stderr || fail "${*:2} has lost data"
	done
}

# pair TITLES COMMAND: the client is the server with an address after it.
pair() {
	# shellcheck disable=SC2086 # a command and its options
	passes "$1" --server "$2" -- $2 127.0.0.1
}

none='^$'
for provider in mlx5 rxe; do
	pair "$none" "ibv_rc_pingpong -g 0 -c -n 200"
	pair "$none" "ibv_rc_pingpong -g 0 -c -n 200 -e"
	pair "$none" "ibv_uc_pingpong -g 0 -c -n 200"
	pair "$none" "ibv_ud_pingpong -g 0 -c -n 200 -s 1024"
	pair "before it is drained" "ibv_srq_pingpong -g 0 -c -n 200"
	passes "$none" --server "rping -s -a 127.0.0.1 -C 10 -V" rping -c -a 127.0.0.1 -C 10 -V
	passes "$none" --client "rping -c -a 127.0.0.1 -C 10 -V" rping -s -a 127.0.0.1 -C 10 -V
	passes "$none" --server ucmatose ucmatose -s 127.0.0.1
	for tool in ib_write_bw ib_send_lat; do
		pair "device list left" "$tool -F -n 200"
		pair "(device list|context|cm id|event channel) left" "$tool -F -n 200 -R"
	done
	pair "$none" "fi_pingpong -p verbs -e msg -c -I 10 -S 4096"
	pair "$none" "ucx_perftest -x rc_verbs -d ${provider/mlx5/mlx5_}0:1 -t am_lat -n 1000"
	passes "buffer released while work owns it" -- mpirun --oversubscribe -np 2 --mca pml ucx --mca btl self \
		--mca pml_ucx_tls any --mca pml_ucx_devices any -x UCX_TLS=rc_verbs,ud_verbs,self ./allreduce
done
