#!/bin/bash
# Steering cuts off no provider: programs still open its device, and make a PD, an MR and a CQ.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

floor_percent=100
seeds=("$root"/corpus/*/*.vf)

# The last call states a wrong result, since the MR holds the PD. So a program has that finding if
# it gets that far, and lacks it if steering ends it first. The count of steered runs cannot tell,
# because it includes those that only tolerate a finding, or are ended in their teardown.
wrong_result='results: not the stated result in'
calls='ctx = ibv_open_device() -> ok
pd = ibv_alloc_pd(ctx) -> ok
mem = memory(size=4096) -> ok
mr = ibv_reg_mr(pd, mem, access=LOCAL_WRITE) -> ok
cq = ibv_create_cq(ctx) -> ok
ibv_dealloc_pd(pd) -> ok'

# count_findings PREFIX: in how many runs of the last sweep a title started with it.
count_findings() {
	# shellcheck disable=SC2016 # jq expands it
	jq --arg prefix "$1" '[.findings[] | select(.title | startswith($prefix)) | .count] | add // 0' stdout
}

# Each distinct header of the seeds gets those calls, in a folder for its provider.
for seed in "${seeds[@]}"; do
	provider=$(sed -n 's/^provider //p' "$seed")
	provider=${provider:-mlx5}
	settings=$(sed -En '/^(kernel|device|limit|env) /p' "$seed")
	mkdir -p "$provider"
	printf '%s\n' "provider $provider" "$settings" "$calls" >"$provider/$(cksum <<<"$settings" | tr ' ' -).vf"
done

exits 0 verbsfuzz ops --json
json '.providers | length > 0'
for provider in $(jq -r '.providers[]' stdout); do
	[[ -d $provider ]] || fail "$provider has no seed"
	# A sweep steers, and holds only its run with no fault to the stated results. It
	# exits with 3 if every program is ended before its first fault point.
	verbsfuzz sweep --json "$provider" >stdout 2>stderr || (($? == 1 || $? == 3)) ||
		fail "the sweep of $provider did not run to its end"
	reached=$(count_findings "$wrong_result ibv_dealloc_pd")
	# Settings may refuse an earlier call, as cc_bounce does ibv_reg_mr. That is not steering.
	refused=$(($(count_findings "$wrong_result") - reached))
	programs=$(($(jq .programs stdout) - refused))
	echo "$provider: $reached of $programs"
	((reached > 0 && reached * 100 >= programs * floor_percent)) ||
		fail "on $provider only $reached of $programs programs get past a PD, an MR and a CQ"
done

# A campaign says what steering cost it. It must outlast its seeds, among which are the reproducers.
may_find verbsfuzz fuzz --time 30 --seed 1 --out out --json
json '([.providers[].programs] | add) == .programs'
json '([.providers[].checked_for_leaks] | add) > 0.9 * .programs'
json 'all(.providers[]; .checked_for_leaks + ([.cut_short[]] | add // 0) <= .programs)'
json 'any(.providers[]; .cut_short != {})'
