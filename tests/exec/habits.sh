#!/bin/bash
# Any right program runs under `exec`, also with TSan and in gdb.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

build_application habits "$root/tests/exec/habits.c"
for scenario in threads closes descriptors signals environment churn; do
	exits 0 verbsfuzz exec ./habits $scenario
	[[ ! -s stderr ]] || fail "$scenario is not quiet"
done

# TSan of this age cannot place its shadow among as many random bits as some kernels use.
build_application racing "$root/tests/exec/habits.c" -fsanitize=thread
exits 0 verbsfuzz exec setarch -R ./racing threads
[[ ! -s stderr ]] || fail "TSan is not quiet"

exits 0 verbsfuzz exec gdb -batch -ex 'break destroy_qp' -ex run -ex delete -ex continue --args ./habits threads
has stdout "exited normally"

# A crash gets a stack, and keeps its status.
exits 139 verbsfuzz exec ./habits crash
has stderr "crash: SIGSEGV in crash"
has stderr habits.c:
