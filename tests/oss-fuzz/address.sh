#!/bin/bash
# OSS-Fuzz's build with ASan, and what ClusterFuzz makes of its findings.
# Slow: it makes a build.
# shellcheck source=tests/oss-fuzz.sh
. "$(dirname "$0")/../oss-fuzz.sh"

oss_fuzz_test libfuzzer address

# The last such line is the crash's state, of which 80 characters count.
state_of() {
	assert_is_filed "$1"
	sed -n 's/^ASSERTION FAILED: \(.\{1,80\}\).*/\1/p' stderr | tail -n 1
}
mapfile -t leaks < <(firing 'mlx5|rxe' '^heap: leak|^descriptors: leak' | head -n 2)
first=$(state_of "${leaks[0]}")
[[ $first == FuzzerHash=* && $first != "$(state_of "${leaks[1]}")" ]] || fail "two leaks would be merged"
! grep FuzzerSecurityIssue stderr || fail "a leak would be filed as a security bug"
[[ $first == "$(state_of "${leaks[0]}")" ]] || fail "one leak would be filed twice"
assert_is_filed "$(firing 'mlx5|rxe' '^kernel objects: (destroy|second)|^pinned memory|double' | head -n 1)"
has stderr FuzzerSecurityIssueHigh
assert_is_filed "$(firing 'mlx5|rxe' 'null dereference' | head -n 1)"
has stderr "ASSERTION FAILED: sanitizer: null dereference in"

for file in Dockerfile build.sh; do
	has "$root/oss-fuzz/$file" apache.org/licenses/LICENSE-2.0
done
grep -m 1 'uses:' "$root/oss-fuzz/rdma-core/.github/workflows/verbsfuzz.yml" >step
has step actions/checkout
