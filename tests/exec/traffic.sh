#!/bin/bash
# The fake NICs carry SRQ, UD, atomic and immediate traffic, and raise completion events.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# passes PROVIDER MODE
passes() {
	exits 0 verbsfuzz exec --provider "$1" ./traffic "$2"
	has stdout "$2 passed"
	[[ ! -s stderr ]] || fail "$2 on $1 is not quiet"
}

build_application traffic "$root/tests/exec/traffic.c"
for provider in mlx5 rxe; do
	for mode in srq ud channel atomic immediate never-armed; do
		passes $provider $mode
	done
done
