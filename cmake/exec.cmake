# What `verbsfuzz exec` loads into a program, and the kernel server that it talks to. Neither has a
# sanitizer, since the program may have any.

set(common_sources base/intervals.c exec/records.c exec/wire.c ${abi_sources})

pkg_check_modules(GC REQUIRED IMPORTED_TARGET bdw-gc)
sources_of(server_sources exec/server mock)
list(FILTER server_sources EXCLUDE REGEX "/mock/(direct|memory/(arena|large|memory|shm))\\.c$")
add_executable(kernel-server ${server_sources} ${common_sources} seam/errors.c seam/fault.c
               seam/fault_kinds.c seam/finding.c seam/finding_kinds.c seam/frame.c
               seam/ledgers/objects.c seam/libc/buffers.c seam/libc/requests.c)
target_compile_definitions(kernel-server PRIVATE STACK_DEPTH=1 "DMA_BYTES=(256 << 10)")
target_link_libraries(kernel-server PRIVATE PkgConfig::GC)
set_target_properties(kernel-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY libexec)

sources_of(client_sources exec/client)
add_library(preload SHARED ${client_sources} ${common_sources})
add_dependencies(preload kernel-server)
set_source_files_properties(exec/client/posts.c PROPERTIES COMPILE_OPTIONS "${LIBRARY_INCLUDES}")
target_compile_options(preload PRIVATE -U_FORTIFY_SOURCE)
target_link_options(preload PRIVATE -Wl,--no-undefined,-z,now
                    "-Wl,--version-script=${PROJECT_SOURCE_DIR}/exec/client/versions.map")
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
