#!/bin/bash
# Copyright 2026 The verbsfuzz project. This file is under the MIT licence and, as OSS-Fuzz asks,
# also under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0
#
# Builds the targets into $OUT, under OSS-Fuzz's and ClusterFuzzLite's variables. It takes rdma-core
# and libdrm from $SRC if they are there, and otherwise from Debian.
set -euo pipefail

# OSS-Fuzz runs a copy of this script that lies outside the checkout.
checkout=$(dirname "$(realpath "$0")")/..
[[ -f $checkout/scripts/common.sh ]] || checkout=$SRC/verbsfuzz
VERBSFUZZ_BUILD=$WORK/verbsfuzz
# shellcheck source=scripts/common.sh
. "$checkout/scripts/common.sh"

rdma_core=${SRC-}/rdma-core libdrm=${SRC-}/libdrm
[[ -d $rdma_core ]] || rdma_core=$(default_rdma_core) || give_up "put rdma-core in $rdma_core"
[[ -d $libdrm ]] || libdrm=$(default_libdrm) || give_up "put libdrm in $libdrm"

# $WORK outlives a build, and CMake reads the compilers and their flags only once.
folder=$build/$(md5sum <<<"$CC $CXX $CFLAGS $CXXFLAGS $LIB_FUZZING_ENGINE" | cut -c -8)
cmake -G Ninja -S "$root" -B "$folder" -DVERBSFUZZ_EXTERNAL=ON \
	"-DRDMA_CORE_SOURCE=$rdma_core" "-DLIBDRM_SOURCE=$libdrm" "-DVERBSFUZZ_PROVIDERS=${VERBSFUZZ_PROVIDERS-}"
ninja -C "$folder"
cp "$folder"/targets/*_fuzzer* "$OUT"
