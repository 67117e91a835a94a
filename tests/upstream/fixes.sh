#!/bin/bash
# No reproducer fires once the suggested fixes are in, in our build or in shared libraries.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

fitting_fixes >names
mapfile -t all < <(sed "s|^|$root/reproducers/|" names)
mapfile -t in_c < <(printf '%s\n' "${all[@]}" | grep -v /pyverbs-)
steering=(--no-known)
is_default_tree || steering=()

need_shared
build_application full-queue "$root/reproducers/wr-queue-full/full-queue.c" -lmlx5

build_edited --target runner-pyverbs --target shared --target preload "${all[@]}"
exits 0 verbsfuzz run "${all[@]}"
exits 0 verbsfuzz known --json
json ".fixed >= ${#in_c[@]}"
exits 0 verbsfuzz sweep "${steering[@]}" "$root"/corpus{,/providers,/pyverbs} "${all[@]}"

repro_tree=$build/edited/rdma-core
for folder in "${in_c[@]}"; do
	PATH=$build/bin:$PATH build_repro "$folder" "${folder##*/}"
done
exits 0 verbsfuzz exec --libs instrumented ./full-queue
# is_quiet NAME: a reproducer gives up with 2 where a call that it needs now fails.
is_quiet() {
	run_repro "$1" || (($? == 2)) || return
	! grep -Eq 'BUG: |Sanitizer|runtime error' "$1.out"
}
for folder in "${in_c[@]}"; do
	name=${folder##*/}
	is_quiet "$name" && continue
	if grep -q 'stands in for' "$name.c"; then
		echo "$name is not judged in shared libraries: under exec, its device does no work"
		continue
	fi
	# It is written for the results that its calls had, so it may pass on a NULL that a fix now gives.
	! grep -q 'BUG: ' "$name.out" || fail "in shared libraries, $name still shows its bug"
	build_repro "$folder" "$name"
	is_quiet "$name" || fail "in shared libraries, $name gives: $(cat "$name.out")"
done
