#!/bin/bash
# The pyverbs target: its seeds are quiet, its reproducers fire, and their scripts show the same.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
exits 0 "$root/scripts/build" --more target-pyverbs runner-pyverbs pyverbs-package
exits 0 verbsfuzz sweep "$root/corpus-pyverbs"
for folder in "$root"/reproducers/pyverbs-*/; do
	exits 1 verbsfuzz run --json "$folder"
	# shellcheck disable=SC2016 # jq expands it
	json --arg name "$(basename "$folder")" '.results[0].findings | any(.known == $name)'
done
exits 0 verbsfuzz fuzz --target pyverbs --time 5 --seed 1 --out out --json
json '.programs > 100'

# run_script STATUS PROGRAM: as the script's first comment says.
run_script() {
	verbsfuzz repro "$2" >repro.py
	exits "$1" bash -c "$(sed -n 's/^#.*\(verbsfuzz exec .*repro.py\)$/\1/p' repro.py)"
}
run_script 1 "$root/reproducers/pyverbs-unimport-with-children"
has stderr heap-use-after-free
run_script 1 "$root/reproducers/pyverbs-backing-goes-first"
has stderr "while registered"
for seed in "$root"/corpus-pyverbs/*.vf; do
	run_script 0 "$seed"
done
