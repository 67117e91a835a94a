#!/bin/bash
# Under MSan an uninitialised byte is reported, in a request or in the library, and nothing else is.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

printf '%s\n' '# file: libibverbs/cmd.c' '/^int ibv_cmd_alloc_mw(/,/^}/{/mw_type.*= type/d}' >no-window-type.sed
# erdma's driver does not read the reserved members of its requests.
cat >unzeroed.sed <<'END'
# file: providers/erdma/erdma_verbs.c
s/\(struct erdma_cmd_create_cq cmd\) = {}/\1/
s/pd = calloc(1, sizeof(\*pd));/pd = malloc(sizeof(*pd)); if (pd \&\& *(volatile int *)pd) abort();/
END
unseen=$(firing 'mlx5|rxe' heap-use-after-free | head -n 1)
build_edited no-window-type.sed unzeroed.sed
export VERBSFUZZ_PROVIDERS=erdma
exits 0 verbsfuzz run --sanitizer memory "$root"/corpus/{dmabuf,umem,drm}
# What only ASan can see is not thereby fixed.
exits 0 verbsfuzz known --json --sanitizer memory "${unseen##*/}"
json '.known[0].state == "not built"'

# gives FINDINGS PROVIDER TITLE CALL...: the program's only new finding or note, or "" for none.
gives() {
	printf '%s\n' "provider $2" 'ctx = ibv_open_device() -> ok' "${@:4}" >program.vf
	VERBSFUZZ_RDMA_CORE=$(configured RDMA_CORE_SOURCE) may_find verbsfuzz run --json --sanitizer memory program.vf
	# shellcheck disable=SC2016 # jq expands it
	json --argjson count "$1" --arg title "$3" '.results[0] | .findings |= map(select(.known | not))
		| (.findings | length) == $count
		and ([.findings[], .notes[] | select(.check != "locks").title] | join(", ")) == $title'
}
gives 0 mlx5 '' 'pd = ibv_alloc_pd(ctx)' 'ibv_create_cq(ctx)'
gives 0 erdma ''
gives 1 mlx5 'requests: uninitialised bytes in ibv_cmd_alloc_mw' 'pd = ibv_alloc_pd(ctx)' 'ibv_alloc_mw(pd)'
gives 0 erdma 'requests: uninitialised bytes in ibv_icmd_create_cq' 'ibv_create_cq(ctx)'
gives 1 erdma 'sanitizer: use-of-uninitialized-value in erdma_alloc_pd' 'ibv_alloc_pd(ctx)'
