# shellcheck shell=bash
# What the shell tests share. Each runs in a scratch folder, and stops at its first failure.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
	echo "line ${BASH_LINENO[-2]}: $*" >&2
	tail -n 40 stdout stderr | cut -c -400 >&2 || true
	exit 1
}

# A skip says why, and ctest counts it apart.
skip() {
	echo "skipped: $*"
	exit 77
}

# exits STATUS COMMAND...: runs it, and leaves its output in the files stdout and stderr.
exits() {
	local status=0

	"${@:2}" >stdout 2>stderr || status=$?
	((status == $1)) || fail "'${*:2}' exited with $status, not $1"
}

# has FILE TEXT
has() {
	grep -qF -- "$2" "$1" || fail "$1 lacks: $2"
}

# json FILTER: it must be true of stdout.
json() {
	jq -e "$@" stdout >/dev/null || fail "not true of the JSON: $*"
}

# eventually COMMAND...
eventually() {
	for _ in {1..1200}; do
		"$@" && return
		sleep 0.1
	done
	fail "never true: $*"
}

# libfuzzer_has_read_over COUNT: of the inputs in the corpus of the campaign in out/.
libfuzzer_has_read_over() {
	tail -n 1 out/progress.jsonl | jq -e ".engine == \"libfuzzer\" and .corpus > $1" >/dev/null
}

# Tests of what is known about rdma-core 65.0 say nothing about another tree.
need_default_tree() {
	[[ ! ${VERBSFUZZ_RDMA_CORE-}${VERBSFUZZ_LIBDRM-} && $(verbsfuzz ops --json | jq -r .rdma_core) == 65.0 ]] ||
		skip "this build is not of unmodified rdma-core 65.0"
}

# For a test that makes a build of its own. Such tests run last.
need_time() {
	((EPOCHSECONDS <= ${VERBSFUZZ_TEST_DEADLINE:-$EPOCHSECONDS})) ||
		skip "CI's time is up on this host; scripts/test has no limit"
}

# build_edited EDIT.sed...: builds copies of the libraries with those edits, and puts that build's
# command first on the PATH. The tests that use it take turns.
build_edited() {
	local edited=$build/edited

	mkdir -p "$edited"
	[[ -v edited_lock ]] || { exec {edited_lock}>"$edited/.turn" && flock "$edited_lock"; }
	"$root/scripts/apply-fixes" "$(default_rdma_core)" "$edited/rdma-core" "$@"
	"$root/scripts/apply-fixes" "$(default_libdrm)" "$edited/libdrm" "$@"
	VERBSFUZZ_BUILD=$edited VERBSFUZZ_RDMA_CORE=$edited/rdma-core VERBSFUZZ_LIBDRM=$edited/libdrm \
		exits 0 "$root/scripts/build" verbsfuzz runner target-all
	PATH=$edited/bin:$PATH
}

# Whatever the test builds from here on has only mlx5 and rxe, which saves most of a minute.
build_fewer_providers() {
	export VERBSFUZZ_PROVIDERS=mlx5
}

# has_ended PID...
has_ended() {
	! ps -o stat= -p "$*" | grep -qv Z
}

need_guest() {
	"$root/scripts/guest" "$build/libexec/runner-real" >/dev/null || skip "the guest cannot be prepared"
}

# Builds the instrumented shared libraries, and sets `shared` to their folder.
need_shared() {
	"$root/scripts/build" --more shared
	shared=$build/shared
}

# build_repro PROGRAM NAME: writes NAME.c, and builds it by its own first comment with no warning.
build_repro() {
	local arguments

	verbsfuzz repro "$1" >"$2.c" 2>stderr || fail "no reproducer for $1"
	read -ra arguments < <(sed -n "s|^ \* Build:  cc repro.c||; T; s|\$RDMA_CORE|$(configured RDMA_CORE_SOURCE)|gp; t; p" "$2.c")
	exits 0 cc -Wall -Wextra -Werror -Wno-unused-parameter -Wno-sign-compare "-I$shared/include" "-L$shared/lib" \
		-Wl,--allow-shlib-undefined "$2.c" "${arguments[@]}" -o "$2"
}

# shows_its_bug NAME STATUS: NAME.out has what NAME printed.
shows_its_bug() {
	case $(sed -n 's/^ \* Shows:  //p' "$1.c") in
	*'; or a crash') (($2)) && grep -Eq 'BUG: |ERROR: AddressSanitizer' "$1.out" ;;
	'"BUG'*) (($2 == 1)) && grep -q 'BUG: ' "$1.out" ;;
	'a crash') (($2)) && grep -Eq 'AddressSanitizer: (SEGV|ABRT|FPE)|Assertion .* failed' "$1.out" ;;
	'a sanitizer'*) grep -Eq 'runtime error|ERROR: AddressSanitizer' "$1.out" ;;
	*'verbsfuzz exec'*) (($2)) && grep -Eq '^kernel objects: ' "$1.out" ;;
	*) false ;;
	esac
}

# build_application NAME SOURCE [FLAG...]: against the installed libraries.
build_application() {
	# shellcheck disable=SC2046 # flags
	exits 0 clang -g -Wall "${@:2}" $(pkg-config --cflags --libs libibverbs libdrm) -o "$1"
}
