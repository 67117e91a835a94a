#!/bin/bash
# Each edit in mutants/ is caught by an ordinary campaign, under the title that it states.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

for mutant in "$root"/tests/upstream/mutants/*.sed; do
	build_edited "$mutant"
	rm -rf out
	verbsfuzz fuzz --time 60 --seed 1 --out out >/dev/null 2>stderr &
	eventually grep -qF "found: $(sed -n 's/^# title: //p' "$mutant")" stderr
	kill $!
	exits 1 wait $!
done
