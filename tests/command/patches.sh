#!/bin/bash
# The series applies with git am, to a tree whose lines have moved too, and gives the fixed tree.
# Slow: it builds pyverbs, for its reproducers.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

git_copy RDMA_CORE_SOURCE rdma-core
git_copy LIBDRM_SOURCE libdrm
for tree in rdma-core libdrm; do
	find "$tree" -type f \( -name '*.[ch]' -o -name '*.pyx' \) -exec sed -i '1s/^/\n\n/' {} +
	git -C "$tree" commit --quiet --all --message 'Move every line'
done

exits 0 verbsfuzz patches --tree rdma-core --tree libdrm --out out --top 30 --json
json '[.series[][]] | length == 30'
json 'all(.series[]; map({ high: 0, medium: 1, low: 2 }[.severity]) | . == sort)'
json 'all(.series[][]; .subject | test("^[a-z0-9_, ]+: [A-Z]"))'
mv stdout series
jq -r '.series[][].reproducers[]' series | xargs ls >/dev/null
for tree in rdma-core libdrm; do
	mapfile -t fixes < <(jq -r ".series[\"$tree\"][] | \"$root/reproducers/\" + .name" series)
	exits 0 "$root/scripts/apply-fixes" "$tree" "fixed-$tree" "${fixes[@]}"
	exits 0 git -C "$tree" am --whitespace=error "$PWD/out/$tree"/*.patch
	diff -r --no-dereference --exclude .git "$tree" "fixed-$tree" || fail "the series is not the fixes"
	git -C "$tree" log --format='%an <%ae>%n%b' >commits
	has commits 'Tëst Author <test@example.org>'
	has commits 'not on hardware'
	! grep -E 'Signed-off-by|Reproducer:|Fixes:' commits || fail "a commit has what it should not"
done

# What is already in the tree is left out, and what has a history gets a tag.
name=$(jq -r '.series["rdma-core"][0].name' series)
exits 3 verbsfuzz patches --tree rdma-core --out out "$name"
has stderr "left out $name"
git -C rdma-core checkout --quiet "$(git -C rdma-core rev-list --max-parents=0 HEAD)"
name=$(jq -r '.series["rdma-core"][].name' series | while read -r name; do
	grep -q ^introduced "$root/reproducers/$name/fix.edit" || echo "$name"
done | grep -v pyverbs | sed -n 1p)
mapfile -t files < <(sed -n 's/^file: //p' "$root/reproducers/$name/fix.edit")
git -C rdma-core rm --quiet --cached "${files[@]}"
git -C rdma-core commit --quiet --message 'Drop it'
git -C rdma-core add --force .
git -C rdma-core commit --quiet --message 'Add the "culprit"'
exits 0 verbsfuzz patches --tree rdma-core --out out --signoff "$name"
has "out/rdma-core/0001-$name.patch" "Fixes: $(git -C rdma-core rev-parse --short=12 HEAD) (\"Add the \"culprit\"\")"
has "out/rdma-core/0001-$name.patch" 'Signed-off-by: Tëst Author <test@example.org>'

touch out/rdma-core/notes
exits 2 verbsfuzz patches --tree rdma-core --out out --top 1
has stderr 'holds notes'
git config --global --unset user.name
exits 2 verbsfuzz patches --tree rdma-core --out other
has stderr 'need an author'
