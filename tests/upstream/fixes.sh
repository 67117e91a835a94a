#!/bin/bash
# No reproducer fires once the suggested fixes are in.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_fixes
mapfile -t folders < <(find "$root/reproducers" -mindepth 1 -maxdepth 1 ! -name 'pyverbs-*')
fixes=("$root"/reproducers/*/fix.sed)
build_edited "${fixes[@]}"
exits 0 verbsfuzz run "${folders[@]}" "$root"/corpus{,/providers}
exits 0 verbsfuzz known --json
json ".active == 0 and .fixed == ${#folders[@]}"
exits 0 verbsfuzz sweep --no-known "$root"/corpus{,/providers} "${folders[@]}"

# An edit in the tree is picked up, and its rule comes back to life with the bug.
build_edited "${fixes[@]/*uar-map-failure*//dev/null}"
exits 0 verbsfuzz known --json
json '[.known[] | select(.active).name] == ["uar-map-failure"]'
