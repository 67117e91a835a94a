#!/bin/bash
# fuzz --fixed runs on copies of the trees that have the fixes, and steers past nothing.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_fewer_providers
may_find verbsfuzz fuzz --fixed --target mr --time 5 --seed 1 --out out --json
json '.fixed and .programs > 0 and all(.findings[]; .known)'
! is_default_tree || json '.findings == [] and .steered == 0'
exits 1 verbsfuzz fuzz --no-known --target mr --time 5 --seed 1 --out unfixed
