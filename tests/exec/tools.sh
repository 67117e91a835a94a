#!/bin/bash
# Debian's own tools see the fake device.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

for tool in ibv_devices "ibv_devinfo -v" "ucx_info -d"; do
	# shellcheck disable=SC2086 # a command and its option
	exits 0 verbsfuzz exec --error-exitcode 0 $tool
	has stdout mlx5_0
done
has stdout "Transport: rc_verbs"
! grep ERROR stdout || fail "UCX cannot use the device"
