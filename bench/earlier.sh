# shellcheck shell=bash
# Builds an earlier commit of the project, for the benchmarks that compare with one.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

# build_commit COMMIT NINJA TARGET...: builds it with its own scripts, from the same upstream trees
# as this build, and prints its build folder.
build_commit() {
	local hash tree

	hash=$(git -C "$root" rev-parse --quiet --verify --short=12 --end-of-options "$1^{commit}") ||
		{ say "this repository has no commit '$1'" && exit 2; }
	tree=$build/commits/$hash
	if [[ ! -d $tree ]]; then
		rm -rf "$tree.part"
		mkdir -p "$tree.part"
		git -C "$root" archive "$hash" | tar -x -C "$tree.part"
		mv "$tree.part" "$tree"
	fi
	env VERBSFUZZ_BUILD="$tree/build" VERBSFUZZ_WERROR= \
		VERBSFUZZ_RDMA_CORE="$(configured RDMA_CORE_SOURCE)" VERBSFUZZ_LIBDRM="$(configured LIBDRM_SOURCE)" \
		"$tree/scripts/build" verbsfuzz runner "${@:2}" >"$tree/build.log" 2>&1 ||
		give_up "$1 does not build; see $tree/build.log"
	echo "$tree/build"
}
