#!/bin/bash
# Each reproducer fires on the default trees, and none does once the suggested fixes are in.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
mapfile -t folders < <(find "$root/reproducers" -mindepth 1 -maxdepth 1 ! -name 'pyverbs-*')
for folder in "${folders[@]}"; do
	exits 1 verbsfuzz run --json "$folder"
	# shellcheck disable=SC2016 # jq expands it
	json --arg name "$(basename "$folder")" '.results[0].findings | any(.known == $name)'
done

build_edited "$root"/reproducers/*/fix.sed
exits 0 verbsfuzz run "${folders[@]}" "$root"/corpus{,-providers}
exits 0 verbsfuzz known --json
json '.active == 0'
exits 0 verbsfuzz sweep --no-known "$root"/corpus{,-providers} "${folders[@]}"

# An edit in the tree is picked up, and its rule comes back to life with the bug.
fixes=("$root"/reproducers/*/fix.sed)
build_edited "${fixes[@]/*uar-map-failure*//dev/null}"
exits 0 verbsfuzz known --json
json '[.known[] | select(.active).name] == ["uar-map-failure"]'
