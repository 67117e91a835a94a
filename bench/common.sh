# shellcheck shell=bash
# What the benchmarks of detection share. They edit a tree that has the suggested fixes: the baseline.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

install_packages jq
"$root/scripts/build" --more verbsfuzz runner
edited=$build/edited
# shellcheck disable=SC2034 # for the scripts that include this
fixes=("$root"/reproducers/*/fix.edit)
sanitizer='' # or thread, for the builds and the campaigns that follow
edited_file=''
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# build_edited TARGET EDIT...
build_edited() {
	local more=()

	mkdir -p "$edited"
	[[ -v turn ]] || { exec {turn}>"$edited/.turn" && flock "$turn"; }
	[[ $1 != pyverbs ]] || more=(--target runner-pyverbs)
	"$root/scripts/build-edited" --target "target-$1" "${more[@]}" "${@:2}" >/dev/null
	[[ ! $sanitizer ]] ||
		VERBSFUZZ_BUILD=$edited "$root/scripts/build" --variant "$sanitizer" runner "target-$1" >/dev/null
}

# keep_build NAME: copies the edited build into the scratch folder.
keep_build() {
	rm -rf "${scratch:?}/$1"
	mkdir "$scratch/$1"
	cp -a "$edited"/{bin,libexec,targets} "$scratch/$1"
	[[ ! $sanitizer ]] || (cd "$edited" && cp -a --parents "$sanitizer"/{libexec,targets} "$scratch/$1")
}

# new_title OUT: prints the title of a finding whose input does not give it on the baseline. The
# caller defines `baseline`, as that build's command.
new_title() {
	local finding title

	for finding in "$1"/findings/*/finding.json; do
		[[ -f $finding && ! -f $finding.old ]] || continue
		title=$(jq -r .title "$finding")
		# TSan may miss a race on the baseline that it saw here, so one must also touch the edit.
		if [[ $title == *'data race'* ]] && ! jq -r '.found.stack + .rival.stack | .[]' "$finding" | grep -F " $edited_file" >/dev/null; then
			touch "$finding.old"
			continue
		fi
		if [[ $(baseline run --json --sanitizer "${sanitizer:-address}" "${finding%/*}/input.bin" 2>/dev/null) != *"\"$title\""* ]]; then
			echo "$title"
			return
		fi
		touch "$finding.old"
		say "the baseline gives this too: $title"
	done
	return 1
}

# detect COMMAND OPTION...: fuzzes from the seeds on one core. Prints the seconds that a new finding
# took, with the start, and its title; or '-'.
detect() {
	local start=${EPOCHREALTIME//[.,]/} out job title='' tenths

	out=$(mktemp -d "$scratch/out.XXXXXX")
	"$1" fuzz "${@:2}" --sanitizer "${sanitizer:-address}" --out "$out" >/dev/null 2>"$out.log" &
	job=$!
	while kill -0 $job 2>/dev/null && ! title=$(new_title "$out"); do
		sleep 0.2
	done
	tenths=$(((${EPOCHREALTIME//[.,]/} - start) / 100000))
	kill $job 2>/dev/null || true
	wait $job || (($? == 1)) || [[ $title ]] || give_up "the campaign failed: $(tail "$out.log")"
	if [[ $title ]] || title=$(new_title "$out"); then
		echo "$((tenths / 10)).$((tenths % 10)) $title"
	else
		echo -
	fi
	rm -rf "$out"
}
