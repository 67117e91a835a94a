#!/bin/bash
# `coverage` tells what ran from what did not, and a sweep adds the error paths.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

printf '%s\n' 'ctx = ibv_open_device()' 'ibv_alloc_pd(ctx)' >pd.vf
function='def function(name): .libraries[].functions[] | select(.name == name);'
exits 0 verbsfuzz coverage --json pd.vf
json "$function"'function("mlx5_alloc_pd") | .covered_lines > 0 and .covered_lines < .lines and .never_failed != []'
json "$function"'function("mlx5_reg_mr").covered_lines == 0'
exits 0 verbsfuzz coverage --json --sweep pd.vf
json "$function"'function("mlx5_alloc_pd") | .covered_lines == .lines and .never_failed == []'

exits 0 verbsfuzz coverage --json --sweep --html pages
# siw's seeds end at its known assertion, before they have destroyed anything.
json 'all(.libraries[]; .covered_lines > .lines * if .name == "siw" then 0.6 else 0.75 end)'
# Another release has other functions.
! is_default_tree || json '.unlisted == []'
has pages/index.html mlx5_alloc_pd
# shellcheck disable=SC2016 # jq expands it
json --argjson ops "$(verbsfuzz ops --json | jq -c '.ops[0]')" '$ops.providers - [.libraries[].name] == []'

printf 'library mlx5\r\n\r\nproviders/mlx5/verbs.c:\r\n\tmlx5_alloc_pd\r\n' >scope
exits 0 verbsfuzz coverage --scope scope pd.vf
has stdout "Reached, but the scope does not list them"
echo mlx5_alloc_pd >scope
exits 2 verbsfuzz coverage --scope scope pd.vf
has stderr scope:1
