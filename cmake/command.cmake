# The command, and the files that it looks for beside itself.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)

sources_of(command_sources cli)
add_executable(verbsfuzz ${command_sources} fuzz/runner/json.c real/cuda.c real/host.c real/netlink.c
               ${abi_sources} seam/errors.c seam/finding_kinds.c seam/fault_kinds.c seam/rating.c
               fuzz/program/scanner.c fuzz/program/header.c fuzz/program/faults.c)
target_link_libraries(verbsfuzz PRIVATE PkgConfig::JSON_C PkgConfig::LIBARCHIVE)
target_compile_definitions(verbsfuzz PRIVATE VERSION="${PROJECT_VERSION}")
set_target_properties(verbsfuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/corpus" "${PROJECT_BINARY_DIR}/seeds" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/cli/coverage/scope.txt" "${PROJECT_BINARY_DIR}/scope.txt" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts" "${PROJECT_BINARY_DIR}/scripts" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/reproducers" "${PROJECT_BINARY_DIR}/reproducers" SYMBOLIC)
# The folders to which the files in stacks are relative.
if(NOT VERBSFUZZ_SYSTEM)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/source")
  file(CREATE_LINK "${RDMA_CORE_SOURCE}" "${PROJECT_BINARY_DIR}/source/rdma-core" SYMBOLIC)
  file(CREATE_LINK "${RDMA_CORE_BUILD}/include" "${PROJECT_BINARY_DIR}/source/include" SYMBOLIC)
  file(CREATE_LINK "${LIBDRM_SOURCE}" "${PROJECT_BINARY_DIR}/source/libdrm" SYMBOLIC)
endif()

add_executable(add-link real/guest/add_link.c)
set_target_properties(add-link PROPERTIES RUNTIME_OUTPUT_DIRECTORY libexec)
