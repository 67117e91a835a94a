#!/bin/bash
# Under MSan the fake kernel objects to a request with an uninitialised byte, and to no other.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

printf '%s\n' '# file: libibverbs/cmd.c' '/^int ibv_cmd_alloc_mw(/,/^}/{/mw_type.*= type/d}' >no-window-type.sed
build_edited no-window-type.sed
build_fewer_providers
exits 0 verbsfuzz run --sanitizer memory "$root"/corpus/{dmabuf,umem,drm}
printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'ibv_alloc_mw(pd)' >window.vf
VERBSFUZZ_RDMA_CORE=$(configured RDMA_CORE_SOURCE) exits 1 verbsfuzz run --sanitizer memory window.vf
has stdout uninitialised
has stdout ibv_cmd_alloc_mw
