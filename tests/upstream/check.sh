#!/bin/bash
# A patch's bug is a new finding or a line that nothing ran, and bisect names its commit.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

git_copy RDMA_CORE_SOURCE tree
# commit SUBJECT FILE SED
commit() {
	sed -i -E "$3" "tree/$2"
	git -C tree commit --quiet --all --message "$1"
}
rxe=providers/rxe/rxe.c

exits 3 verbsfuzz check --tree tree --base HEAD
has stderr 'nothing was tested'
exits 2 verbsfuzz check --tree tree --base nonesuch

commit 'Say the same another way' $rxe '/^static struct ibv_pd \*rxe_alloc_pd/,/^}/s/if \(!pd\)/if (pd == NULL)/'
exits 0 verbsfuzz check --tree tree --base HEAD~ --time 3 --json
json '.providers == ["rxe"] and .findings == [] and .not_run == [] and .changed_lines == 1'

commit 'Forget a free' $rxe '/^static struct ibv_pd \*rxe_alloc_pd/,/^}/{/free\(pd\)/d}'
# No op posts a FLUSH.
commit 'Advance twice' $rxe '/^static void wr_flush/,/^}/s/advance_qp_cur_index\(qp\);/& &/'
cured=$(firing rxe . | xargs -n 1 basename | grep -xFf <(fitting_fixes) |
	while read -r name; do ! grep -qx "file: $rxe" "$root/reproducers/$name/fix.edit" || echo "$name"; done | sed -n 1p)
[[ ! $cured ]] || patch --quiet --no-backup-if-mismatch -p1 -d tree <"$build/fixes/$cured.diff"
exits 1 verbsfuzz check --tree tree --base main~3 --time 3 --json
json 'any(.findings[]; .title == "heap: leak on an error path in rxe_alloc_pd" and .reach == "fault")'
json 'any(.not_run[]; .text == "advance_qp_cur_index(qp); advance_qp_cur_index(qp);" and .reason == "no program reached it")'
json ".fixed == [${cured:+\"$cured\"}]"

cp -r "$(jq -r '.findings[] | select(.function == "rxe_alloc_pd").folder' stdout)" finding
before=$(git -C tree status --short --branch)
exits 0 verbsfuzz bisect --tree tree finding
has stdout "Fixes: $(git -C tree rev-parse --short=12 main~) (\"Forget a free\")"
[[ $(git -C tree status --short --branch) == "$before" ]] || fail "the user's tree was changed"
exits 3 verbsfuzz bisect --tree tree --bad main~2 finding
has stderr 'gives no finding'
