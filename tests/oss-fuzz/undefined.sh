#!/bin/bash
# OSS-Fuzz's build with UBSan, whose checks end the process.
# Slow: it makes a build.
# shellcheck source=tests/oss-fuzz.sh
. "$(dirname "$0")/../oss-fuzz.sh"

oss_fuzz_test libfuzzer undefined
assert_is_filed "$(firing 'mlx5|rxe' 'signed-integer-overflow|shift-exponent' | head -n 1)"
has stderr "runtime error"
! grep "nested bug" stderr || fail "UBSan was ended in the middle of its report"
