#!/bin/bash
# rdma-core's own tests of memory and domains, unmodified, on the fake mlx5 and amdgpu.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

"$root/scripts/upstream-tests" >outcomes 2>stderr || fail "they did not run"
(($(grep -c ' ok$' outcomes) * 10 >= $(wc -l <outcomes) * 9)) || fail "fewer than 90% pass: $(cat outcomes)"
# The rest all construct a DmaBufMR over a DmaBuf: see reproducers/pyverbs-dmabuf-mr-add-ref.
! grep -Ev ' ok$|\.DmaBuf(MRTest|TestCase)\..* ERROR$' outcomes || fail "those above do not pass"
