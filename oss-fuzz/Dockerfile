# Copyright 2026 The verbsfuzz project. This file is under the MIT licence and, as OSS-Fuzz asks,
# also under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0

# The fake kernel needs the headers of Linux 6.1 or later.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y cmake ninja-build meson pkg-config libdrm-dev
RUN git clone --depth 1 https://github.com/linux-rdma/rdma-core.git $SRC/rdma-core
RUN git clone --depth 1 https://gitlab.freedesktop.org/mesa/drm.git $SRC/libdrm
# Where this repository is published.
ARG VERBSFUZZ_REPOSITORY=https://example.invalid/verbsfuzz.git
RUN git clone --depth 1 $VERBSFUZZ_REPOSITORY $SRC/verbsfuzz
WORKDIR $SRC/verbsfuzz
COPY build.sh $SRC/
