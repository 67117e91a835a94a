#!/bin/bash
# OSS-Fuzz's build for AFL++, which it makes only with ASan.
# Slow: it makes a build.
# shellcheck source=tests/oss-fuzz.sh
. "$(dirname "$0")/../oss-fuzz.sh"

oss_fuzz_test afl address
verbsfuzz show --binary "$root/corpus/mr/retry.vf" >input
exits 0 afl-showmap -m none -t 9000 -o map -- out/all_fuzzer input
[[ -s map ]] || fail "AFL++ sees no coverage"
