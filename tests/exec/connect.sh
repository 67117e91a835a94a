#!/bin/bash
# Stock librdmacm resolves, listens, connects, rejects and disconnects, and what it keeps is no leak.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# passes ADDRESS OPTION...
passes() {
	exits 0 verbsfuzz exec --fabric fabric "${@:2}" ./connect "$1"
	[[ ! -s stderr ]] || fail "$* is not quiet"
}

build_application connect "$root/tests/exec/connect.c" -lrdmacm
for address in 127.0.0.1 $(hostname -I | tr ' ' '\n' | grep -Fm 1 .); do
	passes "$address"
	passes "$address" --provider rxe
done
# The address in the device's GID; sysfs in place of netlink; and the commands from before AF_IB.
passes 192.0.2.1 --provider rxe
passes 127.0.0.1 --set 'kernel 4.18'
passes 127.0.0.1 --fail write:2

# Netlink finds the providers that sysfs cannot.
exits 0 verbsfuzz exec --provider siw ibv_devices
has stdout siw0
