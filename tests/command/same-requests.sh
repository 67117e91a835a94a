#!/bin/bash
# Each seed and its reproducer in C make the same kernel requests, with the same fields and results.
# Every op is in some seed, so this tries every template.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_shared

# Of an address only its place in the page is kept, and descriptors are numbered by the process. In C
# a request that is made to fail never leaves the program, and a GPU is found by its driver's name.
requests() {
	jq -r "$1" stdout | sed -E '/^fault: (ioctl|write)/,+1d; /DRM_IOCTL_VERSION/d; /^(ioctl|write) /!d
		s/0x[0-9a-f]{8,9}([0-9a-f]{3})\b/ADDRESS:\1/g; s/(fd=|channel=)[0-9]+/\1FD/g'
}

# same_requests PROGRAM: of that and of ./seed, which runs as its first comment says.
same_requests() {
	local command

	may_find verbsfuzz run --json --trace "$1"
	requests '.results[0].trace[] | select(.op != "check_keys").events[]' >of-the-program
	command=$(sed -n 's|^ \*  *verbsfuzz exec \(.*\)/a.out$|verbsfuzz exec --json --trace \1/seed|p' seed.c)
	if grep -q 'the program gives no finding' seed.c; then
		exits 0 bash -c "$command"
		requests '.trace[]' >of-the-reproducer
	else
		# A reproducer stops at its finding, or repeats the calls to measure a leak.
		bash -c "$command" >stdout 2>stderr || true
		requests '.trace[]' | sed "$(wc -l <of-the-program)q" >of-the-reproducer
		[[ -s of-the-reproducer ]] || return 1
		sed -i "$(wc -l <of-the-reproducer)q" of-the-program
	fi
	diff of-the-program of-the-reproducer >stdout
}

for seed in "$root"/corpus/*/*.vf; do
	# Real threads that block go on as soon as they can, and so in another order.
	[[ $seed != */@(pyverbs|threads)/* ]] || continue
	# The probes of keys are a check of ours, which no reproducer has.
	grep -v '^check_keys' "$seed" >seed.vf
	build_repro seed.vf seed
	# C cannot unplug a device, or stand in for CUDA.
	grep -Eq 'unplug|stands in' seed.c || same_requests seed.vf || fail "$seed and its reproducer differ"
done

build_repro "$root/corpus/mr/retry.vf" seed
sed 's/ibv_alloc_pd(ctx)/&\nibv_create_cq(ctx)/' "$root/corpus/mr/retry.vf" >more.vf
! same_requests more.vf || fail "a request that the reproducer lacks was not noticed"
has stdout CQ_CREATE
