#!/bin/bash
# oss-fuzz/build.sh under the variables that OSS-Fuzz sets, and its output as that is then run.
# OSS_FUZZ_BUILDS=all tries every engine and sanitizer, with every provider, in 2 minutes each.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

need_default_tree
need_time
builds=(libfuzzer-undefined)
[[ ${OSS_FUZZ_BUILDS-} != all ]] ||
	builds=(libfuzzer-{address,undefined,memory,coverage} afl-{address,undefined,memory})
[[ ${OSS_FUZZ_BUILDS-} != *-* ]] || read -ra builds <<<"$OSS_FUZZ_BUILDS"

[[ ${OSS_FUZZ_BUILDS-} ]] || build_fewer_providers
export SRC=$scratch/src WORK=$scratch/work OUT=$scratch/out
mkdir "$SRC"
ln -s "$(default_rdma_core)" "$SRC/rdma-core"
ln -s "$(default_libdrm)" "$SRC/libdrm"
ln -s "$root" "$SRC/verbsfuzz"
cp "$root/oss-fuzz/build.sh" "$SRC"
verbsfuzz show --binary "$root/reproducers/uar-map-failure" >crash
chmod -R a+rX "$scratch"
unprivileged=()
((EUID)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)

for name in "${builds[@]}"; do
	export FUZZING_ENGINE=${name%-*} SANITIZER=${name#*-} CC=clang CXX=clang++ LIB_FUZZING_ENGINE=-fsanitize=fuzzer
	CFLAGS="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
	checks=array-bounds,bool,builtin,enum,integer-divide-by-zero,null,object-size,return
	checks+=,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound
	case $SANITIZER in
	address) CFLAGS+=" -fsanitize=address -fsanitize-address-use-after-scope" ;;
	undefined) CFLAGS+=" -fsanitize=$checks -fno-sanitize-recover=$checks" ;;
	memory) CFLAGS+=" -fsanitize=memory -fsanitize-memory-track-origins" ;;
	coverage) CFLAGS+=" -fprofile-instr-generate -fcoverage-mapping" ;;
	esac
	if [[ $FUZZING_ENGINE == afl ]]; then
		install_packages afl++
		CC=afl-clang-fast CXX=afl-clang-fast++ LIB_FUZZING_ENGINE=/usr/lib/afl/libAFLDriver.a
	elif [[ $SANITIZER != coverage ]]; then
		CFLAGS+=" -fsanitize=fuzzer-no-link"
	fi
	export CFLAGS CXXFLAGS=$CFLAGS
	mkdir -p "$OUT" "$WORK"
	exits 0 bash -eu "$SRC/build.sh"

	mv "$OUT" "$name"
	rm -r "$WORK"
	chmod -R a+rX,a-w "$name"
	for target in "$name"/*_fuzzer; do
		[[ -s $target.dict && -s $target.options && -s ${target}_seed_corpus.zip ]] ||
			fail "$target lacks a dictionary, options or seeds"
		! ldd "$target" | grep -Ev 'linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|resolv)\.so' ||
			fail "$target needs libraries that the runner's image lacks"
		python3 -m zipfile -e "${target}_seed_corpus.zip" seeds
		chmod -R a+rX seeds
		LLVM_PROFILE_FILE=/dev/null exits 0 "${unprivileged[@]}" "$target" seeds/*
		rm -r seeds
	done
	if [[ $FUZZING_ENGINE == afl ]]; then
		exits 0 afl-showmap -m none -t 9000 -o map -- "$name/all_fuzzer" crash
		[[ -s map ]] || fail "AFL++ sees no coverage"
	elif [[ $SANITIZER != coverage ]]; then
		exits 0 "${unprivileged[@]}" "$name/all_fuzzer" -runs=3000 -seed=1 "-dict=$name/all_fuzzer.dict"
	fi
	! VERBSFUZZ_NO_KNOWN=1 "${unprivileged[@]}" "$name/mr_fuzzer" crash 2>stderr || fail "$name finds nothing"
	has stderr "ASSERTION FAILED: kernel objects: destroy of an unrelated object in mlx5_free_uar"
	chmod -R u+w "$name"
done
