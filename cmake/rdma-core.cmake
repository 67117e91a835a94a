# Builds the rdma-core tree RDMA_CORE_SOURCE with its own build system.

set(RDMA_CORE_SOURCE "" CACHE PATH "An rdma-core source tree")
if(NOT EXISTS "${RDMA_CORE_SOURCE}/libibverbs/verbs.h")
  message(FATAL_ERROR "RDMA_CORE_SOURCE ('${RDMA_CORE_SOURCE}') is not an rdma-core source tree. "
                      "scripts/build gets one and sets it.")
endif()

include_directories(SYSTEM "${RDMA_CORE_SOURCE}/kernel-headers")
detect_kernel_features("${RDMA_CORE_SOURCE}/kernel-headers")

set(flags ${LIBRARY_FLAGS})
strip_prefix(flags "${RDMA_CORE_SOURCE}")
string(MD5 configuration "${RDMA_CORE_SOURCE} ${LIBRARY_LAUNCHER}${LIBRARY_COMPILER} ${flags} headers")
string(SUBSTRING "${configuration}" 0 8 configuration)
set(RDMA_CORE_BUILD "${PROJECT_BINARY_DIR}/rdma-core-${configuration}")
strip_prefix(flags "${RDMA_CORE_BUILD}/include")
list(TRANSFORM flags REPLACE ".+" "\"\\0\"")
list(JOIN flags " " library_flags)

if(NOT EXISTS "${RDMA_CORE_BUILD}/build.ninja")
  message(STATUS "Configuring rdma-core")
  execute_process(
    COMMAND ${LIBRARY_ENV} AFL_NOOPT=1
            "${CMAKE_COMMAND}" -G Ninja -S "${RDMA_CORE_SOURCE}" -B "${RDMA_CORE_BUILD}"
            "-DCMAKE_C_COMPILER=${LIBRARY_COMPILER}" -DCMAKE_BUILD_TYPE=None -DENABLE_STATIC=1
            -DNO_MAN_PAGES=1 -DNO_PYVERBS=1 -DENABLE_VALGRIND=0 -DENABLE_RESOLVE_NEIGH=0
            -DSUPPORTS_NO_UNDEFINED=0 "-DCMAKE_C_COMPILER_LAUNCHER=${LIBRARY_LAUNCHER}"
            "-DCMAKE_PROJECT_INCLUDE=${PROJECT_SOURCE_DIR}/cmake/headers.cmake"
    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE failed)
  # The feature tests have run by now, and quickly, because they ran without the sanitizers.
  if(NOT failed)
    execute_process(COMMAND "${CMAKE_COMMAND}" "-DCMAKE_C_FLAGS=${library_flags}" "${RDMA_CORE_BUILD}"
                    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE failed)
  endif()
  if(failed)
    file(REMOVE_RECURSE "${RDMA_CORE_BUILD}")
    message(FATAL_ERROR "${log}\nrdma-core's own configuration failed; its output is above.")
  endif()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${RDMA_CORE_SOURCE}/CMakeLists.txt")
file(READ "${RDMA_CORE_SOURCE}/CMakeLists.txt" upstream_text)
string(REGEX MATCH "set\\(PACKAGE_VERSION \"([^\"]+)\"" match "${upstream_text}")
set(RDMA_CORE_VERSION "${CMAKE_MATCH_1}")
string(REGEX MATCH "set\\(IBVERBS_PABI_VERSION \"([0-9]+)\"" match "${upstream_text}")
set(provider_abi "${CMAKE_MATCH_1}")

# Those that the tree has, of those that are wanted. One with direct verbs has a name of its own.
set(VERBSFUZZ_PROVIDERS "" CACHE STRING "Providers to build besides mlx5 and rxe; all if empty")
string(REGEX MATCHALL "[a-z0-9_]+" wanted "${VERBSFUZZ_PROVIDERS}")
foreach(name IN LISTS wanted)
  if(NOT name IN_LIST PROVIDER_NAMES)
    message(FATAL_ERROR "VERBSFUZZ_PROVIDERS: there is no provider '${name}'")
  endif()
endforeach()
set(headers "${RDMA_CORE_SOURCE}/libibverbs/verbs.h" "${RDMA_CORE_SOURCE}/pyverbs/dmabuf_alloc.h"
    "${RDMA_CORE_SOURCE}/librdmacm/rdma_cma.h")
foreach(name IN LISTS PROVIDER_NAMES)
  set(folder "${RDMA_CORE_SOURCE}/providers/${name}")
  if(NOT EXISTS "${folder}" OR (wanted AND NOT name IN_LIST wanted AND NOT name MATCHES "mlx5|rxe"))
    continue()
  endif()
  list(APPEND BUILT_PROVIDERS ${name})
  if(EXISTS "${folder}/lib${name}.map")
    list(APPEND providers lib/statics/lib${name}.a)
    file(GLOB direct "${folder}/${name}dv.h" "${folder}/${name}_dv.h")
    list(APPEND headers ${direct})
  else()
    list(APPEND providers lib/statics/lib${name}-rdmav${provider_abi}.a)
  endif()
endforeach()
detect_features("${RDMA_CORE_VERSION}" "${BUILT_PROVIDERS}" ${headers})

set(helpers lib/statics/librdmacm.a lib/statics/libibverbs.a util/librdma_util.a ccan/libccan.a)
set(archives ${providers} ${helpers})
list(TRANSFORM archives PREPEND "${RDMA_CORE_BUILD}/" OUTPUT_VARIABLE rdma_core_archives)
# It runs on every build, so an edit in the tree is picked up.
add_custom_target(rdma-core
  COMMAND ${LIBRARY_ENV} "${CMAKE_MAKE_PROGRAM}" --quiet ${archives}
  BYPRODUCTS ${rdma_core_archives}
  WORKING_DIRECTORY "${RDMA_CORE_BUILD}"
  COMMENT "Building rdma-core ${RDMA_CORE_VERSION}"
  VERBATIM)
