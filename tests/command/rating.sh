#!/bin/bash
# A finding's reach comes of replays, and its severity is the same wherever it is shown.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# rates REACH SEVERITY NEEDS LINE...: the wrong statement in the last line is the finding.
rates() {
	printf '%s\n' "${@:4}" >program.vf
	exits 1 verbsfuzz run --json program.vf
	# shellcheck disable=SC2016 # jq expands them
	json --arg reach "$1" --arg severity "$2" --arg needs "$3" '.results[0].findings[0] | .reach == $reach
		and .severity == $severity and (.needs | join("; ")) == $needs and .impact == "wrong result"
		and .remote == false and (.report | contains("[\($severity)]") and contains("reach: \($reach)"))'
}
open='ctx = ibv_open_device()'
rates ordinary medium '' 'kernel 5.4' 'limit files=100' "$open" 'ibv_alloc_pd(ctx) fail alloc:1' \
	'ibv_create_cq(ctx, cqe=0x20000000)' 'ibv_alloc_pd(ctx) -> fails'
rates fault low 'a limit of 2 locked_pages' 'provider rxe' 'limit locked_pages=2' "$open" 'pd = ibv_alloc_pd(ctx)' \
	'mem = memory()' 'ibv_reg_mr(pd, mem) -> ok'
rates fault low 'a device that goes away' "$open" 'remove_device()' 'ibv_alloc_pd(ctx) -> ok'
rates unusual low 'Linux 4.14' 'kernel 4.14' "$open" 'ibv_alloc_dm(ctx) -> ok'

# Only a kernel without copy-on-fork needs it to be early.
late=("$open" 'pd = ibv_alloc_pd(ctx)' 'mem = memory()' 'mr = ibv_reg_mr(pd, mem)' 'ibv_fork_init() -> ok')
rates unusual low 'a kernel that does not report copy-on-fork over netlink' "${late[@]}"
printf '%s\n' 'copy_on_fork on' "${late[@]}" >program.vf
exits 0 verbsfuzz run program.vf

# A description states the reach that a replay gives, unless it names a need that none can see.
exits 0 verbsfuzz known --json
mv stdout known
while read -r name; do
	grep -q ^needs: "$root/reproducers/$name/finding.txt" || fail "a replay gives $name another reach"
done < <(jq -r '.known[] | select(.active and .reach != .replayed_reach).name' known)
mapfile -t folders < <(firing '.*' .)
exits 1 verbsfuzz report --out report --json "${folders[@]}"
# shellcheck disable=SC2016 # jq expands them
json --slurpfile known known 'INDEX($known[0].known[]; .name) as $all | all(.causes[]; $all[.name] as $own
	| all(., .findings[]; [.severity, .reach, .impact] == [$own.severity, $own.reach, $own.impact]))'
json '[.causes[].findings[] | .found, .made, .fault | .stack[]? | select(endswith(":0"))] == []'
json '[.causes[].findings[0] | .reproducer and .source] | map(select(.)) | length > 20'
has report/report.html 'id="reach-fault"'
has report/report.html 'Reproducer in C'

# A fault that fired is never said not to have.
exits 1 verbsfuzz run --json "${folders[@]}"
json 'all(.results[]; .idle_faults == [])'

! is_default_tree || diff <("$root/scripts/list-defects") "$root/docs/defects.md" || fail "run scripts/list-defects"
