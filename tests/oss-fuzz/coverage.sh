#!/bin/bash
# OSS-Fuzz's build for coverage.
# Slow: it makes a build.
# shellcheck source=tests/oss-fuzz.sh
. "$(dirname "$0")/../oss-fuzz.sh"

oss_fuzz_test libfuzzer coverage
LLVM_PROFILE_FILE=seeds.profraw exits 0 out/umem_fuzzer -runs=0 seeds
exits 0 llvm-profdata-22 show --covered seeds.profraw
has stdout mlx5dv_devx_umem_reg
