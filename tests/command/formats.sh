#!/bin/bash
# What each released format stored still opens, and means the same.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

for samples in "$root"/tests/formats/*/; do
	for input in "$samples"*.bin; do
		exits 0 verbsfuzz show "$input"
		diff "${input%.bin}.vf" stdout || fail "$input has changed its meaning"
		exits 0 verbsfuzz show "${input%.bin}.vf"
		diff "${input%.bin}.vf" stdout || fail "${input%.bin}.vf has changed its meaning"
	done

	# Numbers, defaults and the order of named values are in the format; a list may only grow.
	exits 0 verbsfuzz ops --json
	# shellcheck disable=SC2016 # jq expands them
	json --slurpfile old "$samples/ops.json" '
		def keeps($old): . as $new |
			if ($old | type) == "object" then all($old | keys[]; . as $key | $new[$key] | keeps($old[$key]))
			elif ($old | type) == "array" then all($old | keys[]; . as $key | $new[$key] | keeps($old[$key]))
			else $new == $old end;
		{ ops: INDEX(.ops[]; .name), settings } | keeps($old[0])'

	rm -rf tree copy
	install -D "$samples/fix/original.txt" tree/lines.txt
	install -D /dev/null tree/libibverbs/verbs.h
	exits 0 "$root/scripts/apply-fixes" tree copy "$samples"/fix/fix.*
	diff copy/lines.txt "$samples/fix/edited.txt" || fail "a stored fix has changed its meaning"

	rm -rf out
	cp -r "$samples/out" out
	verbsfuzz fuzz --time 1 --out out --json >stdout 2>stderr || true
	json 'any(.findings[]; .this_run == false and (.folder | startswith("out/findings/")))'
	diff -r "$samples/out/findings" out/findings || fail "a stored finding was changed"
	exits 0 verbsfuzz show out
done
