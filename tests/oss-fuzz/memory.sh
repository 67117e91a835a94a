#!/bin/bash
# OSS-Fuzz's build with MSan.
# Slow: it makes a build.
# shellcheck source=tests/oss-fuzz.sh
. "$(dirname "$0")/../oss-fuzz.sh"

oss_fuzz_test libfuzzer memory
assert_is_filed "$(firing 'mlx5|rxe' 'null dereference' | head -n 1)"
has stderr "ASSERTION FAILED: sanitizer: null dereference in"
