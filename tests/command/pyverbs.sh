#!/bin/bash
# The pyverbs target: its seeds are quiet, its reproducers fire, and their scripts show the same.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 0 "$root/scripts/build" --more target-pyverbs runner-pyverbs pyverbs-package
exits 0 verbsfuzz sweep "$root/corpus/pyverbs"
for folder in "$root"/reproducers/pyverbs-*; do
	fires "$folder" || echo "$folder is fixed"
done

exits 1 verbsfuzz report --out report --json "$root"/reproducers/pyverbs-*
json 'all(.causes[]; .provider == "pyverbs" and .findings[0].language == "python")'

# A PD is also the parent of an MR that has been moved to it.
printf '%s\n' 'ctx = Context()' 'pd = PD(ctx)' 'first = PD(ctx)' 'mr = MR(first)' 'MR.rereg(mr, pd=pd)' \
	'PD.close(pd)' 'Context.close(ctx)' 'Context.close(ctx)' >moved.vf
exits 0 verbsfuzz sweep moved.vf

# gives STATUS TITLE CALL: the first finding or note of a call on a PD, or "" for none.
gives() {
	printf '%s\n' 'ctx = Context()' 'pd = PD(ctx)' "$3" >program.vf
	exits "$1" verbsfuzz run --json program.vf
	# shellcheck disable=SC2016 # jq expands it
	json --arg title "$2" '[.results[0] | .findings[], .notes[] | .title][0] // "" | . == $title'
}
gives 0 '' 'PD.del(pd)'
gives 0 'results: exception that a destructor cannot avoid in PD.del' 'PD.del(pd) fail ioctl:1'
gives 0 '' 'MR(pd, length=4096, access=HUGETLB)'
# What its documentation leaves to the user is no finding.
gives 0 '' 'PD.unimport(pd)'
gives 0 '' 'PD.imported(ctx, pd)'
gives 0 '' $'PD.close(pd)\nPD.use(pd)'
json '.results[0].skipped[0].reason == "an object is closed"'
! fires "$root/reproducers/pyverbs-huge-length" ||
	gives 1 'results: unraisable exception in MR._allocate_buffer' 'MR(pd, length=-4096, access=HUGETLB) -> any'

exits 0 verbsfuzz fuzz --target pyverbs --time 15 --seed 1 --out out --json
json '.programs > 100'

# run_script STATUS PROGRAM: as the script's first comment says.
run_script() {
	verbsfuzz repro "$2" >repro.py
	exits "$1" bash -c "$(sed -n 's/^#.*\(verbsfuzz exec .*repro.py\)$/\1/p' repro.py)"
}
while read -r name text; do
	fires "$root/reproducers/$name" || continue
	run_script 1 "$root/reproducers/$name"
	has stderr "$text"
done <<EOF
pyverbs-unimport-with-children heap-use-after-free
pyverbs-backing-goes-first while registered
EOF
for seed in "$root"/corpus/pyverbs/*.vf; do
	run_script 0 "$seed"
done
