#!/bin/bash
# Each folder includes only those that docs/design.md allows it.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# FOLDER: those that it may include. The longest that fits a file counts.
cat >allowed <<'END'
base: base
abi: base abi
seam: base abi seam
mock: base abi seam mock
real: base abi seam real
exec: base abi seam mock exec
fuzz: base abi seam fuzz
fuzz/helpers: fuzz/helpers
fuzz/targets: base abi seam fuzz mock real
cli: base abi seam fuzz mock real exec cli
END

# wrong_includes TREE
wrong_includes() {
	(cd "$1" && grep -roE --include='*.[ch]' '^#include "[a-z]+/[^"]*' base abi seam mock real exec fuzz cli) |
		awk -F ':#include "|: ' 'NR == FNR { may[$1] = $2; next }
			{
				for (folder = $1; !(folder in may);)
					sub("/[^/]*$", "", folder)
				pattern = may[folder]
				gsub(" ", "|", pattern)
			}
			$2 !~ "^(" pattern ")/" { print $1 " may not include " $2 }' allowed -
}

exits 0 wrong_includes "$root"
[[ ! -s stdout ]] || fail "an include goes the wrong way"

mkdir -p tree/{base,abi,seam,mock,real,exec,fuzz/{ops,targets},cli}
echo '#include "mock/mock.h"' | tee tree/fuzz/targets/good.c >tree/fuzz/ops/bad.c
exits 0 wrong_includes tree
[[ $(<stdout) == "fuzz/ops/bad.c may not include mock/mock.h" ]] || fail "a wrong include was missed"
