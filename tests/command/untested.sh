#!/bin/bash
# A run that tested nothing exits 3, and the caller's environment changes no verdict.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

: >nothing
exits 3 verbsfuzz run nothing
has stderr "no program has a call"
echo 'memory(size=0)' >skipped.vf
exits 3 verbsfuzz run skipped.vf
has stderr "every call was skipped"
echo 'memory()' >pointless.vf
exits 3 verbsfuzz sweep pointless.vf
has stderr "no program has a fault point"

# limited OPTION VALUE COMMAND...
limited() {
	(ulimit "$1" "$2" && "${@:3}")
}
exits 0 limited -s unlimited verbsfuzz fuzz --time 2 --seed 1 --json
json '.coverage > 1000 and .programs > 100'
for limit in '-s unlimited' '-Ss 512' '-Sv 2000000' '-Sn 20'; do
	# shellcheck disable=SC2086 # an option and its value
	exits 0 limited $limit verbsfuzz run --json "$root/corpus/mr"
	json '.calls > 100 and .skipped_calls == 0'
done
exits 3 limited -v 2000000 verbsfuzz run "$root/corpus/mr"
has stderr "ulimit -v"

for pattern in 'overflow|shift' 'null dereference' leak; do
	a_finding "$pattern"
	UBSAN_OPTIONS=halt_on_error=1 ASAN_OPTIONS=handle_segv=0:symbolize=0:exitcode=0 LSAN_OPTIONS=detect_leaks=1 \
		exits 1 verbsfuzz run "$finding"
	has stdout "$title"
done
