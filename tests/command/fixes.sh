#!/bin/bash
# A fix is recorded from an edited tree, finds its place by content, and refuses if that has changed.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

mkdir -p original/libibverbs
touch original/libibverbs/verbs.h
{
	seq -f '/* line %g */' 20
	printf '%s\n' 'int f(void)' '{' '	first();' '	second();' '	return 0;' '}'
} >original/a.c
cp -r original edited
sed -i 's/^\tsecond();/\tif (ready)\n\t\tsecond();/' edited/a.c
exits 0 "$root/scripts/record-fix" original edited 'verbs: Wait until ready'
mv stdout fix.edit
! grep -E 'first|second|return' fix.edit || fail "the fix holds lines of the tree"

cp -r original shifted
sed -i '1i /* new */\n' shifted/a.c
sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' fix.edit >windows.edit
for fix in fix.edit windows.edit; do
	exits 0 "$root/scripts/apply-fixes" shifted "copy-$fix" "$fix"
	diff <(sed 1,2d "copy-$fix/a.c") edited/a.c || fail "$fix edited the wrong place"
done

cp -r original changed
sed -i 's/first/other/' changed/a.c
exits 3 "$root/scripts/apply-fixes" changed refused fix.edit
has stderr 'fix.edit:4: the lines that this edits have changed in a.c'
[[ ! -e refused ]] || fail "something was written"
exits 0 "$root/scripts/apply-fixes" --skip-unfit changed refused fix.edit
diff -r changed refused || fail "a fix that does not fit was applied"

echo 'at: nonsense' >>fix.edit
exits 2 "$root/scripts/apply-fixes" original bad fix.edit
has stderr 'not a line of a fix'

# A sed script still works, an earlier edit goes, and nothing else is left in the tree.
printf '%s\n' '# file: a.c' '1d' >own.sed
exits 0 "$root/scripts/apply-fixes" original copy windows.edit
exits 0 "$root/scripts/apply-fixes" original copy own.sed
[[ $(diff -r original copy | grep -c '^[<>O]') == 1 ]] || fail "the copy is not as the script says"

# The fix in a report applies as it stands.
name=$(firing mlx5 . | xargs -n 1 basename | grep -xFf <(fitting_fixes) | grep -v 'drm\|amdgpu\|radeon' | sed -n 1p)
exits 1 verbsfuzz report --out report "$root/reproducers/$name/program.vf"
exits 0 patch --dry-run -p1 -d "$(configured RDMA_CORE_SOURCE)" -i "$PWD/report/report.txt"
