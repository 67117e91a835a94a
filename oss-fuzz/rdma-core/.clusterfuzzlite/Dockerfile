FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y cmake ninja-build meson pkg-config libdrm-dev
RUN git clone --depth 1 https://gitlab.freedesktop.org/mesa/drm.git $SRC/libdrm
# Where verbsfuzz is published.
ARG VERBSFUZZ_REPOSITORY=https://example.invalid/verbsfuzz.git
RUN git clone --depth 1 $VERBSFUZZ_REPOSITORY $SRC/verbsfuzz && cp $SRC/verbsfuzz/oss-fuzz/build.sh $SRC/
COPY . $SRC/rdma-core
WORKDIR $SRC/rdma-core
