#!/bin/bash
# Reproducers in C, over the preloaded mock. Those that the guest can run are in real/repro.sh.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_shared

for folder in $(printf '%s\n' "$root"/reproducers/* | grep -vxFf <(confirmed_on rxe; needing_tsan) | grep -v /pyverbs-); do
	fires "$folder" || continue
	name=${folder##*/} status=0
	build_repro "$folder" "$name"
	run_repro "$name" || status=$?
	# Only a real device does this work, and the file says so.
	! grep -q 'stands in for' "$name.c" || continue
	case $name in
	# Their second round, which is to measure the leak, meets the freed device first.
	cxgb4-device-tables | cxgb4-post-errno) has "$name.out" heap-use-after-free && continue ;;
	# Its destroy meets the freed record before exec can report the ring.
	bnxt-re-resize-frees-ring) has "$name.out" heap-use-after-free && continue ;;
	# The lock is that of the counters, and their destroy does not take it.
	mlx5-flow-counters-lock) has "$name.c" 'lock still held' && continue ;;
	# Only a build with NDEBUG gets past its first destroy.
	siw-unmap-before-destroy) has "$name.out" Assertion && continue ;;
	# It needs madvise() to refuse a part of a huge page, and under exec those are small ones.
	fork-huge-page-size) has "$name.c" 'Needs:  free huge pages' && continue ;;
	# No caller can tell where the page lies, and the file says so.
	erdma-doorbell-fork) has "$name.c" "only \`verbsfuzz run\` can tell" && continue ;;
	# These take the executor's model of keys, of work or of requests, and the file says so.
	mlx5-interleaved-* | mlx5-set-sge-unchecked | mlx5-dm-export-after-op)
		has "$name.c" "only \`verbsfuzz run\` can tell" && continue ;;
	esac
	shows_its_bug "$name" $status || fail "$name does not show its bug: $(cat "$name.out")"
done

if fires "$root/reproducers/wr-queue-full"; then
	build_application full-queue "$root/reproducers/wr-queue-full/full-queue.c" -lmlx5
	exits 1 verbsfuzz exec --libs instrumented ./full-queue
	has stderr "BUG: the refused request's data"
fi

# A crash file is shrunk, and what a user wrote stays out of the code.
a_finding '^sanitizer: ' '^provider mlx5\ngpu = '
{
	echo '# */ #error "a comment got in"'
	sed 's/ fail [^ ]* -> EIO//' "$root/corpus/mr/retry.vf" | grep -v 'dereg.*ok'
	echo 'int = ibv_create_cq(ctx)'
	grep -v '^provider' "$finding/program.vf"
} >'*-x.vf'
build_repro '*-x.vf' text
verbsfuzz show --binary '*-x.vf' >crash-1
build_repro crash-1 crash
has text.c ibv_reg_mr
! grep -q ibv_reg_mr crash.c || fail "the binary input was not shrunk"
exits 2 verbsfuzz repro "$root/corpus/mr"
has stderr "takes one program"

build_application application "$root/tests/exec/application.c"
exits 0 verbsfuzz exec --libs instrumented ./application write
