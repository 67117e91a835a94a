#!/bin/bash
# No C file of the product names a provider, but its own, the table and the compatibility headers.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# Also as the kernel knows it: hfi1 for hfi1verbs, pvrdma for vmw_pvrdma.
names=$(sed -n 's/^\trow(\(.*\)).*/\1/p' "$root/abi/providers/list.h" | sed 's/verbs$//; s/^vmw_//' | paste -sd'|')

# naming TREE
naming() {
	(cd "$1" && grep -rniE --include='*.[ch]' "(^|[^a-z])($names)(dv|verbs)?([^a-z]|\$)" base abi seam mock real exec fuzz cli) |
		grep -Ev '^((abi|mock)/providers/|fuzz/ops/direct/|[a-z/]*/compat\.h:)'
}

exits 1 naming "$root"

mkdir -p tree/{base,abi/providers,seam,mock,real,exec,fuzz,cli}
echo 'int x = PROVIDER_bnxt_re; /* by default, a manager */' | tee tree/abi/providers/good.c >tree/seam/bad.c
exits 0 naming tree
[[ $(cut -d: -f1 stdout) == seam/bad.c ]] || fail "a provider's name was missed"
