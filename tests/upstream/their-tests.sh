#!/bin/bash
# rdma-core's own tests of memory and domains, unmodified, on the fake mlx5 and amdgpu.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

listed=$root/tests/upstream/their-tests.txt
# Another release may have dropped or renamed a few of them.
least=80

"$root/scripts/upstream-tests" >outcomes 2>stderr || fail "they did not run to their end"
# Those that may fail construct a DmaBufMR over a DmaBuf: see reproducers/pyverbs-dmabuf-mr-add-ref.
! grep -Ev ' (ok|absent)$|\.DmaBuf(MRTest|TestCase)\..* ERROR$' outcomes || fail "those above do not pass"

sed -n 's/ ok$//p' outcomes >passed
if is_default_tree; then
	! grep -vxFf passed "$listed" || fail "those above are listed, but did not pass"
fi
count=$(grep -cxFf "$listed" passed) || true
((count >= least)) || fail "only $count of the listed tests pass, not $least"
