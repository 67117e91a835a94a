#!/bin/bash
# The oldest supported rdma-core builds and fuzzes, with the newest clang, and says what it lacks.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

tree=$(oldest_rdma_core) || skip "its source cannot be had"
[[ $(grep -c 'PACKAGE_VERSION "56.1"' "$tree/CMakeLists.txt") == 1 ]] || skip "Debian no longer offers 56.1"
build_fewer_providers
VERBSFUZZ_BUILD=$build/oldest VERBSFUZZ_RDMA_CORE=$tree VERBSFUZZ_LIBDRM=$(default_libdrm) VERBSFUZZ_CLANG=clang-22 \
	exits 0 "$root/scripts/build" verbsfuzz runner target-all
PATH=$build/oldest/bin:$PATH

exits 0 verbsfuzz ops ibv_reg_mr_ex
has stdout "unsupported: rdma-core 56.1 lacks it"
exits 0 verbsfuzz run "$root/corpus/mr/retry.vf" "$root/corpus/mr/extended.vf"
has stdout "skipped ibv_reg_mr_ex: the library that was built lacks this call"
exits 3 verbsfuzz run "$root/corpus/providers/efa.vf"
has stderr "this build lacks the provider"
exits 3 verbsfuzz fuzz --provider efa --time 1
exits 0 verbsfuzz known --json
json '[.known[] | select(.name | startswith("efa-")).state] | unique == ["not built"]'
# It has defects that 65.0 has not, so a finding is no failure here.
verbsfuzz fuzz --time 5 --seed 1 --json >stdout 2>stderr || true
json '.programs > 100 and .coverage > 1000 and .unreproduced == 0'
