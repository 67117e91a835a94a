# The runner over the libraries that this host has installed. It needs no upstream source.

pkg_check_modules(INSTALLED REQUIRED IMPORTED_TARGET
                  libibverbs libmlx5 librdmacm libdrm libdrm_amdgpu libdrm_radeon)
# The library's version is 1.MINOR.RELEASE.PATCH.
string(REGEX MATCH "[0-9]+\\.[0-9]+$" version "${INSTALLED_libibverbs_VERSION}")
detect_features("${version}" "${PROVIDER_NAMES}" "${INSTALLED_libibverbs_INCLUDEDIR}/infiniband/verbs.h"
                "${INSTALLED_libmlx5_INCLUDEDIR}/infiniband/mlx5dv.h"
                "${INSTALLED_librdmacm_INCLUDEDIR}/rdma/rdma_cma.h")

find_path(KERNEL_HEADERS rdma/ib_user_verbs.h REQUIRED)
detect_kernel_features("${KERNEL_HEADERS}")

sources_of(front_end_sources seam/preload)
add_executable(runner-system fuzz/targets/real.c ${harness_sources} ${op_sources}
               ${front_end_sources} ${runner_sources} ${real_sources})
target_compile_definitions(runner-system PRIVATE SEAM_PRELOAD)
target_compile_options(runner-system PRIVATE ${SANITIZER_FLAGS})
target_link_options(runner-system PRIVATE ${SANITIZER_FLAGS} -rdynamic)
target_link_libraries(runner-system PRIVATE PkgConfig::INSTALLED PkgConfig::JSON_C m)
add_dependencies(runner-system add-link)
set_target_properties(runner-system PROPERTIES RUNTIME_OUTPUT_DIRECTORY libexec)
