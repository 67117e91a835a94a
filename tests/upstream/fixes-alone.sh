#!/bin/bash
# Each suggested fix in C cures its defect with no other's help, and brings no finding.
# Slow: it makes a build.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

# A defect is of one provider, librdmacm or libdrm. So a round may have one fix for each, and a fix
# of what the providers share has the rdma-core of its round to itself.
declare -A taken rounds
for name in $(fitting_fixes | grep -v ^pyverbs-); do
	owners=$(sed -En 's,^file: (providers/\w+|\w+).*,\1,p' "$root/reproducers/$name/fix.edit" | sort -u)
	case $owners in
	*libibverbs* | *util* | *$'\n'providers/*) group=shared ;;
	providers/* | librdmacm | pyverbs) group=$owners ;;
	*) group=libdrm ;;
	esac
	taken[$group]=$((${taken[$group]-0} + 1))
	[[ $group == shared ]] && round=shared-${taken[$group]} || round=${taken[$group]}
	rounds[$round]+=" $name"
done

for round in $(printf '%s\n' "${!rounds[@]}" | sort -V); do
	read -ra names <<<"${rounds[$round]}"
	folders=("${names[@]/#/$root/reproducers/}")
	build_edited --target runner "${folders[@]}"
	may_find verbsfuzz run --json "${folders[@]}"
	# shellcheck disable=SC2016 # jq expands it
	json 'all(.results[]; (.path | split("/")[-2]) as $name | all(.findings[]; .known and .known != $name))'
done

# A defect that the last round left alone is still there, and its rule is on.
exits 0 verbsfuzz known --json
json '.active > 0 and .fixed > 0'
