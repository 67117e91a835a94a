# What `verbsfuzz exec` loads into a program. It has no sanitizer, since the program may have any.

sources_of(preload_sources exec mock)
list(APPEND preload_sources ${abi_sources} ${seam_sources})
list(FILTER preload_sources EXCLUDE REGEX "/(mock/direct|mock/memory/(arena|large|memory|shm)|seam/libc/wrap.*)\\.c$")
add_library(preload SHARED ${preload_sources})
target_compile_definitions(preload PRIVATE SEAM_PRELOAD STACK_DEPTH=24
                           "POOL_BYTES=(1UL << 35)")
target_compile_options(preload PRIVATE -U_FORTIFY_SOURCE)
target_link_options(preload PRIVATE -Wl,--no-undefined,-z,now
                    "-Wl,--version-script=${PROJECT_SOURCE_DIR}/exec/versions.map")
set_target_properties(preload PROPERTIES OUTPUT_NAME verbsfuzz-preload C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY libexec)

# The instrumented libraries as shared objects, with their headers, for --libs instrumented.
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libclang_rt.asan-x86_64.so
                OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
list(TRANSFORM providers REPLACE "statics/(.*)\\.a" "\\1.so" OUTPUT_VARIABLE shared_providers)
add_custom_target(shared
  COMMAND "${CMAKE_MAKE_PROGRAM}" --quiet -C "${RDMA_CORE_BUILD}" lib/libibverbs.so
          lib/librdmacm.so lib/libefa.so ${shared_providers}
  COMMAND "${CMAKE_MAKE_PROGRAM}" --quiet -C "${LIBDRM_BUILD}"
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/gather-shared" "${RDMA_CORE_BUILD}" "${LIBDRM_BUILD}"
          "${LIBDRM_SOURCE}" "${asan_runtime}" shared
  VERBATIM)
add_dependencies(shared libraries)
