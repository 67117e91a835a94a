#!/bin/bash
# A campaign finds, stores, survives being stopped in any way, and resumes.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"


has_findings() {
	(($(find out/findings -name finding.json 2>/dev/null | wc -l) >= $1))
}

no_job_is_left() {
	! pgrep -f "$scratch/out" >/dev/null
}

# Each stored finding is whole, and replays from both of its files under its own title.
assert_folder_is_sound() {
	local folder file

	for folder in out/findings/*; do
		for file in "$folder" "$folder/input.bin"; do
			exits 1 verbsfuzz run --json "$file"
			# shellcheck disable=SC2016 # jq expands it
			json --slurpfile stored "$folder/finding.json" 'any(.results[0].findings[]; .title == $stored[0].title)'
		done
	done
}

verbsfuzz fuzz --target mr --no-known --time 0 --seed 1 --jobs 2 --out "$scratch/out" 2>/dev/null &
eventually has_findings 3
exits 2 verbsfuzz fuzz --out out
has stderr "another run is using"
kill -9 $!
wait $! || true
eventually no_job_is_left
assert_folder_is_sound

inputs=$(find out/corpus -type f | wc -l)
set -m # or a background command would ignore Ctrl-C
verbsfuzz fuzz --target mr --no-known --time 0 --seed 2 --out out --json >summary 2>progress &
eventually grep -q found progress
eventually libfuzzer_has_read_over 0
kill -INT $!
exits 1 wait $!
set +m
mv summary stdout
json ".corpus > 0 and (.findings | length) >= 3 and .unreproduced == 0"
(($(find out/corpus -type f | wc -l) >= inputs / 2)) || fail "the corpus was lost"

# A disk that takes no more gives an error, and no half of a finding.
rm -r out/findings/*
(
	ulimit -f 0
	verbsfuzz fuzz --no-known --time 20 --out out 2>&1 || echo "status $?"
) | cat >stderr
has stderr "cannot write"
has stderr "status 3"
[[ ! $(ls out/findings) ]] || fail "a finding was left unfinished"

exits 0 verbsfuzz fuzz --target mw --provider rxe --time 12 --seed 1 --out quiet
has stderr "steering past"
has stdout "no finding"
exits 0 verbsfuzz show quiet/corpus
! grep -q "provider mlx5" stdout || fail "--provider was not kept to"
