# shellcheck shell=bash
# What the tests of oss-fuzz/ share: OSS-Fuzz's flags, ClusterFuzz's options, and the rules of
# bad_build_check. OSS_FUZZ_SECONDS=60 builds every provider, and fuzzes each target for so long.
# shellcheck source=tests/support.sh
. "$(dirname "${BASH_SOURCE[0]}")/support.sh"

[[ ${OSS_FUZZ_SECONDS-} ]] || build_fewer_providers
unprivileged=()
((EUID)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# oss_fuzz_build ENGINE SANITIZER: leaves a moved, read-only $OUT in out/.
oss_fuzz_build() {
	local checks=array-bounds,bool,builtin,enum,function,integer-divide-by-zero,null,object-size,return
	checks+=,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound,vptr

	export FUZZING_ENGINE=$1 SANITIZER=$2 SRC=$scratch/src WORK=$scratch/work OUT=$scratch/built
	export CC=clang-22 CXX=clang++-22 LIB_FUZZING_ENGINE=-fsanitize=fuzzer
	CFLAGS="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
	case $SANITIZER in
	address) CFLAGS+=" -fsanitize=address -fsanitize-address-use-after-scope" ;;
	undefined) CFLAGS+=" -fsanitize=$checks,unsigned-integer-overflow -fno-sanitize-recover=$checks" ;;
	memory) CFLAGS+=" -fsanitize=memory -fsanitize-memory-track-origins" ;;
	coverage)
		CFLAGS+=" -fprofile-instr-generate -fcoverage-mapping -pthread -Wl,--no-as-needed -Wl,-ldl"
		CFLAGS+=" -Wl,-lm -Wno-unused-command-line-argument"
		;;
	esac
	[[ $FUZZING_ENGINE == afl || $SANITIZER == coverage ]] || CFLAGS+=" -fsanitize=fuzzer-no-link"
	export CFLAGS CXXFLAGS=$CFLAGS
	if [[ $FUZZING_ENGINE == afl ]]; then
		install_packages afl++
		CC=afl-clang-fast CXX=afl-clang-fast++ LIB_FUZZING_ENGINE=/usr/lib/afl/libAFLDriver.a
	else
		install_packages clang-22 libclang-rt-22-dev llvm-22 libc++-22-dev libc++abi-22-dev
		# OSS-Fuzz's libc++ is static, and Debian's libFuzzer is built on libstdc++.
		CXXFLAGS+=" -stdlib=libc++ -static-libstdc++"
		LIB_FUZZING_ENGINE+=" -l:libstdc++.so.6"
	fi
	mkdir -p "$SRC" "$OUT" "$WORK"
	ln -sfn "$(configured RDMA_CORE_SOURCE)" "$SRC/rdma-core"
	ln -sfn "$(configured LIBDRM_SOURCE)" "$SRC/libdrm"
	ln -sfn "$root" "$SRC/verbsfuzz"
	cp "$root/oss-fuzz/build.sh" "$SRC"
	exits 0 bash -eu "$SRC/build.sh"
	rm -rf "$WORK" out
	mv "$OUT" out
	chmod -R a+rX "$scratch"
	chmod a-w out/*
}

# on_clusterfuzz TARGET ARGUMENT...: with the options of its engine jobs, then those of TARGET.options.
on_clusterfuzz() {
	local tool settings=handle_abort=2:handle_segv=2:handle_sigbus=2:handle_sigfpe=2:handle_sigill=2
	settings+=:print_summary=1:use_sigaltstack=1:symbolize=0:allocator_release_to_os_interval_ms=500

	case $SANITIZER in
	address)
		tool=asan settings+=:alloc_dealloc_mismatch=0:print_scariness=1:redzone=32:detect_leaks=1
		settings+=:detect_stack_use_after_return=1:allocator_may_return_null=1:allow_user_segv_handler=0
		settings+=:check_malloc_usable_size=0:detect_odr_violation=0:print_suppressions=0
		settings+=:quarantine_size_mb=64:strict_memcmp=1:fast_unwind_on_fatal=0
		;;
	memory) tool=msan settings+=:print_stats=1:halt_on_error=1 ;;
	*) tool=ubsan settings+=:halt_on_error=1:print_stacktrace=1:print_suppressions=0:silence_unsigned_overflow=1 ;;
	esac
	settings+=$(section "$1" $tool | sed 's/^/:/' | tr -d '\n')
	# shellcheck disable=SC2046 # options
	"${unprivileged[@]}" env "${tool^^}_OPTIONS=$settings" LLVM_PROFILE_FILE=/dev/null "$1" \
		$([[ $FUZZING_ENGINE == afl ]] || { echo -rss_limit_mb=2560 -timeout=25 && section "$1" libfuzzer | sed 's/^/-/'; }) "${@:2}"
}

# section TARGET NAME: its lines, as NAME=VALUE.
section() {
	awk -v wanted="[$2]" '/^\[/ { on = $0 == wanted; next } on && NF { gsub(/ /, ""); print }' "$1.options"
}

# assert_one_sanitizer TARGET: by the counts of calls that bad_build_check allows.
assert_one_sanitizer() {
	local asan msan ubsan

	read -r asan msan ubsan < <(objdump -d --no-show-raw-insn "$1" | awk '
		/callq?[ \t]+[0-9a-f]+ <__(a|m|ub)san/ { split($NF, word, "_"); count[word[3]]++ }
		END { print count["asan"] + 0, count["msan"] + 0, count["ubsan"] + 0 }')
	case $SANITIZER in
	address) ((asan >= 1000 && msan <= 3 && ubsan <= 200)) ;;
	memory) ((asan == 0 && msan >= 1000 && ubsan <= 200)) ;;
	undefined) ((asan == 0 && msan <= 3 && ubsan >= 168)) ;;
	esac || fail "$1 has $asan calls into ASan, $msan into MSan and $ubsan into UBSan"
}

# assert_target_runs TARGET: from nothing, and then from its seeds.
assert_target_runs() {
	local length=-runs=3000

	[[ -s $1.dict && -s $1.options ]] || fail "$1 lacks a dictionary or options"
	! ldd "$1" | grep -Ev 'linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|resolv)\.so' ||
		fail "$1 needs libraries that the runner's image lacks"
	rm -rf seeds
	python3 -m zipfile -e "$1_seed_corpus.zip" seeds
	chmod -R a+rwX seeds
	if [[ $FUZZING_ENGINE == afl || $SANITIZER == coverage ]]; then
		exits 0 on_clusterfuzz "$1" seeds/*
		return
	fi
	assert_one_sanitizer "$1"
	exits 0 on_clusterfuzz "$1" -seed=1337 -runs=4
	has stderr "Done 4 runs"
	has stderr "Extra Counters"
	grep -Eq 'Loaded 1 modules +\([0-9]{3,} inline' stderr || fail "$1 has too few edges"
	[[ ! ${OSS_FUZZ_SECONDS-} ]] || length=-max_total_time=$OSS_FUZZ_SECONDS
	exits 0 on_clusterfuzz "$1" -seed=1 "$length" "-dict=$1.dict" -artifact_prefix=seeds/ seeds
	echo "$SANITIZER $1: $(grep '^Done ' stderr)"
}

# assert_is_filed FINDING: without steering, it ends the target, and libFuzzer saves its input.
assert_is_filed() {
	rm -rf corpus
	mkdir -m 777 corpus
	verbsfuzz show --binary "$1" >corpus/input
	chmod a+r corpus/input
	! VERBSFUZZ_NO_KNOWN=1 on_clusterfuzz out/all_fuzzer -runs=0 -artifact_prefix=corpus/ corpus 2>stderr ||
		fail "$1 does not end the target"
	cmp corpus/input corpus/crash-* || fail "the input of $1 is lost"
}

# oss_fuzz_test ENGINE SANITIZER
oss_fuzz_test() {
	local target

	oss_fuzz_build "$@"
	for target in out/*_fuzzer; do
		assert_target_runs "$target"
	done
}
