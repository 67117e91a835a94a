#!/bin/bash
# Steering hides no leak in any provider's create_cq.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

exits 0 verbsfuzz ops --json
providers=$(jq -r '.providers[]' stdout)
cd "$(configured RDMA_CORE_SOURCE)"
for provider in $providers; do
	function=$(sed -En 's/^\s*\.create_cq\s*= *(\w+),/\1/p' "providers/$provider"/*.c | grep -v '_v[0-9]$' | sort -u)
	echo "$function" >>"$scratch/functions"
	grep -lE "^\S.*\b$function\(" "providers/$provider"/*.c | while read -r file; do
		printf '%s\n' "# file: $file" \
			"/^[a-z].*\\b$function(/,/^{/s/^{/{ void *volatile planted = calloc(1, 77);/"
	done
done >"$scratch/leaks.sed"
cd "$scratch"
(($(wc -w <functions) == $(wc -w <<<"$providers"))) || fail "a provider has no create_cq"

build_edited --target runner leaks.sed
exits 1 verbsfuzz sweep --json "$root"/corpus/{providers,mw}
while read -r function; do
	json "any(.findings[]; .title == \"heap: leak in $function\")"
done <functions
