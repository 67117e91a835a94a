#!/bin/bash
# Each reproducer fires on the default trees. On others, one that does not is fixed there.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 0 verbsfuzz known --json
mv stdout known
for folder in "$root"/reproducers/*; do
	name=${folder##*/} state=active
	if [[ $name == pyverbs-* ]] || needing_tsan | grep -x "$folder" >/dev/null; then
		state='not built'
	elif ! fires "$folder"; then
		state=fixed
	fi
	# shellcheck disable=SC2016 # jq expands it
	[[ $(jq -r --arg name "$name" '.known[] | select(.name == $name).state' known) == "$state" ]] ||
		fail "'known' does not call $name $state"
done
