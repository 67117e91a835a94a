#!/bin/bash
# A limit of the mock is never a finding.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

connected() {
	printf '%s\n' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' 'cq = ibv_create_cq(ctx)' \
		'qp = ibv_create_qp(pd, cq)' 'link = connect(qp)' 'small = memory()' 'cpu_write(mem=small)' \
		'local = ibv_reg_mr(pd, small)' "$@"
}
access='access=LOCAL_WRITE|REMOTE_READ|REMOTE_WRITE'
mkdir fits
for size in 9M 5G; do
	for source in "memory(size=$size)" "memory(size=$size, type=HEAP)" "dma_heap_alloc(size=$size)"; do
		connected "big = $source -> ok" \
			"mr = ibv_reg$([[ $source == memory* ]] || echo _dmabuf)_mr(pd, big, $access) -> ok" \
			'rdma_write(link, local, remote=mr, length=5000, remote_offset=9000000) -> ok' \
			'rdma_read(link, local, remote=mr, length=4000, offset=6000, remote_offset=9000500) -> ok' \
			'cpu_read(mem=small)' 'ibv_dereg_mr(mr) -> ok' >"fits/$source.vf"
	done
done
{ printf 'provider rxe\nctx = ibv_open_device()\n' && printf 'ibv_create_cq(ctx)\n%.0s' {1..200}; } >fits/many.vf
exits 0 verbsfuzz run --json fits
json '.programs == 7 and .skipped_calls == 0 and all(.results[]; .checked_for_leaks)'

connected 'big = memory(size=100G) -> ok' 'ibv_reg_mr(pd, big) -> ok' 'ibv_create_cq(ctx, cqe=1000000) -> ok' \
	'memory(size=64M, type=HUGE) -> ok' 'ibv_alloc_pd(ctx) -> ok' >beyond.vf
exits 0 verbsfuzz run --json beyond.vf
json '[.results[0].skipped[] | select(.reason == "it is too large for the mock").line] == [9, 11, 12]'

# The library fills a queue that it puts in a dma-buf, but not a buffer that it makes for the caller.
printf '%s\n' 'device cc_bounce=on' 'ctx = ibv_open_device()' 'pd = ibv_alloc_pd(ctx)' \
	'shared = ibv_alloc_parent_domain(pd, mask=ALLOW_CC_UNPROTECTED_ALLOC)' \
	'ibv_create_cq_ex(ctx, parent_domain=shared) -> ok' 'ibv_create_cq_ex(ctx, cqe=2M, parent_domain=shared) -> ok' \
	'ibv_alloc_buf(shared, size=1G) -> ok' >bounced.vf
exits 0 verbsfuzz run --json bounced.vf
json '[.results[0].skipped[] | [.line, .reason]] == [[6, "it is too large for the mock"]]'

# A limit that the program sets is the machine's, and a call that meets it fails.
printf '%s\n' 'limit huge_pages=1' 'memory(size=4M, type=HUGE) -> fails' 'ibv_open_device()' >own.vf
exits 0 verbsfuzz run --json own.vf
json '.skipped_calls == 0'
