# shellcheck shell=bash
# What the shell tests share. Each runs in a scratch folder, and stops at its first failure.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

PATH=$build/bin:$PATH
test_name=$(basename "$(dirname "$0")")/$(basename "$0" .sh)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Tests run side by side, and another's host would change this one's addresses and numbers.
export VERBSFUZZ_FABRIC=$scratch

fail() {
	echo "line ${BASH_LINENO[-2]}: $*" >&2
	tail -n 40 stdout stderr | cut -c -400 >&2 || true
	exit 1
}

# A skip says why, and ctest counts it apart. CI has a list of those that it allows.
skip() {
	[[ ! ${VERBSFUZZ_ALLOWED_SKIPS-} ]] || grep -qxF "$test_name: $*" "$VERBSFUZZ_ALLOWED_SKIPS" ||
		fail "this may not be skipped: $*"
	echo "skipped: $*"
	exit 77
}

# exits STATUS COMMAND...: runs it, and leaves its output in the files stdout and stderr.
exits() {
	local status=0

	"${@:2}" >stdout 2>stderr || status=$?
	((status == $1)) || fail "'${*:2}' exited with $status, not $1"
}

# may_find COMMAND...: as `exits`, where the status depends on which defects the libraries have.
may_find() {
	"$@" >stdout 2>stderr || (($? == 1)) || fail "'$*' did not run to its end"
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

# Whether these are the very releases in which the known findings were found.
is_default_tree() {
	[[ ! ${VERBSFUZZ_RDMA_CORE-}${VERBSFUZZ_LIBDRM-} ]] && is_default_release "$(configured RDMA_CORE_SOURCE)" &&
		is_default_release "$(configured LIBDRM_SOURCE)"
}

# firing PROVIDERS TITLE [TEXT]: the folders of the known findings that this build still has, whose
# program is for one of PROVIDERS and matches TEXT, and whose first finding matches TITLE. All are
# regular expressions. No test depends on one defect, since any may be fixed upstream.
firing() {
	# shellcheck disable=SC2016 # jq expands them
	jq -r --arg providers "$1" --arg title "$2" --arg text "${3-}" '.results[]
		| select(.findings[0].known == (.path | split("/")[-2]) and (.findings[0].title | test($title)))
		| select(.program | test("^provider (\($providers))\n") and test($text))
		| .path | rtrimstr("/program.vf")' "$(replay_known)"
}

# fires FOLDER: whether that reproducer does. One that does not is fixed, which no default tree is.
fires() {
	may_find verbsfuzz run --json "$1"
	# shellcheck disable=SC2016 # jq expands it
	jq -e --arg name "$(basename "$1")" '.results[0].findings | any(.known == $name)' stdout >/dev/null ||
		{ is_default_tree && fail "$1 does not fire"; }
}

# confirmed_on DRIVER: the folders of the reproducers that the guest with that driver confirms.
confirmed_on() {
	local file folder driver

	while read -r file; do
		folder=${file%/*} driver=rxe
		! grep -qx 'provider siw' "$folder/program.vf" || driver=siw
		[[ $driver != "$1" ]] || echo "$folder"
	done < <(grep -l '^confirmed:.*vm' "$root"/reproducers/*/finding.txt)
}

# The folders of the reproducers that only TSan shows. upstream/races.sh has them to itself.
needing_tsan() {
	grep -lx 'sanitizer: thread' "$root"/reproducers/*/finding.txt | sed 's|/finding.txt$||'
}

# Prints the file that has the results of the reproducers in C, one for each build of the runner.
replay_known() {
	local results=$build/tests/reproducers.json folders

	mapfile -t folders < <(find "$root/reproducers" -mindepth 1 -maxdepth 1 ! -name 'pyverbs-*' | sort |
		grep -vxFf <(needing_tsan))
	{
		flock 9
		if [[ ! $results -nt $build/libexec/runner ]]; then
			"$build/bin/verbsfuzz" run --json "${folders[@]}" >"$results.part" || true
			mv "$results.part" "$results"
		fi
	} 9>"$results.lock"
	echo "$results"
}

# a_finding TITLE [TEXT]: sets `finding`, `known` and `title` to those of the first of mlx5 that matches.
a_finding() {
	finding=$(firing mlx5 "$@" | sed -n 1p)
	[[ $finding ]] || skip "no known finding matches '$1' any more"
	known=${finding##*/}
	# shellcheck disable=SC2016,SC2034 # jq expands one, and the caller uses the other
	title=$(jq -r --arg known "$known" '[.results[].findings[0] | select(.known == $known)][0].title' "$(replay_known)")
}

# build_edited EDIT...: builds copies of the libraries with those edits, and puts that build's
# command first on the PATH. The tests that use it take turns.
build_edited() {
	local edited=$build/edited

	mkdir -p "$edited"
	[[ -v edited_lock ]] || { exec {edited_lock}>"$edited/.turn" && flock "$edited_lock"; }
	exits 0 "$root/scripts/build-edited" "$@"
	PATH=$edited/bin:$PATH
}

# The names of the known findings whose fixes fit this build's trees. On the default ones, all do.
# It leaves out those of `needing_tsan`.
fitting_fixes() {
	local folder

	for folder in "$root"/reproducers/*; do
		if grep -qx 'sanitizer: thread' "$folder/finding.txt"; then
			continue
		elif [[ -f $build/fixes/${folder##*/}.diff ]]; then
			echo "${folder##*/}"
		elif is_default_tree; then
			fail "the fix of $folder does not fit"
		fi
	done
}

# git_copy VARIABLE FOLDER: of RDMA_CORE_SOURCE or LIBDRM_SOURCE, as one commit by a tester.
git_copy() {
	export GIT_CONFIG_GLOBAL=$scratch/gitconfig GIT_CONFIG_NOSYSTEM=1
	git config --global user.name 'Tëst Author'
	git config --global user.email test@example.org
	cp -a "$(configured "$1")" "$2"
	rm -rf "$2/.git"
	git init --quiet --initial-branch=main "$2"
	git -C "$2" add --force .
	git -C "$2" commit --quiet --message 'The release'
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
# `repro_tree` may name another rdma-core, for one that compiles a file of it.
build_repro() {
	local arguments

	verbsfuzz repro "$1" >"$2.c" 2>stderr || fail "no reproducer for $1"
	read -ra arguments < <(sed -n "s|^ \* Build:  cc repro.c||; T; s|\$RDMA_CORE|${repro_tree:-$(configured RDMA_CORE_SOURCE)}|gp; t; p" "$2.c")
	exits 0 cc -Wall -Wextra -Werror -Wno-unused-parameter -Wno-sign-compare "-I$shared/include" "-L$shared/lib" \
		-Wl,--allow-shlib-undefined "$2.c" "${arguments[@]}" -o "$2"
}

# run_repro NAME: over the preloaded mock, as its first comment says.
run_repro() {
	local command

	command=$(sed -n "s|^ \*  *\(verbsfuzz exec .*\)/a.out$|\1/$1|p" "$1.c")
	bash -c "$command" >"$1.out" 2>&1 </dev/null
}

# shows_its_bug NAME STATUS: NAME.out has what NAME printed.
shows_its_bug() {
	case $(sed -n 's/^ \* Shows:  //p' "$1.c") in
	*'; or a crash') (($2)) && grep -Eq 'BUG: |ERROR: AddressSanitizer' "$1.out" ;;
	*'after 5 seconds'*) (($2)) && grep -Eq 'BUG: |^hang: ' "$1.out" ;;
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
	exits 0 clang -g -Wall -D_GNU_SOURCE "${@:2}" $(pkg-config --cflags --libs libibverbs libdrm) -o "$1"
}
