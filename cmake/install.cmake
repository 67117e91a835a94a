# `cmake --install`, and a .deb from CPack. An installation is a copy of the build folder's layout,
# which the command finds from its own place.

file(GLOB fixes CONFIGURE_DEPENDS reproducers/*/fix.*)
add_custom_command(OUTPUT fixes/.done
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/fix-diffs" fixes "${RDMA_CORE_SOURCE}" "${LIBDRM_SOURCE}"
  DEPENDS ${fixes} scripts/fix-diffs scripts/lib/fixes.py "${PROJECT_BINARY_DIR}/CMakeCache.txt"
  VERBATIM)
add_custom_command(OUTPUT manual/verbsfuzz.1 manual/verbsfuzz.bash
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/manual" $<TARGET_FILE:verbsfuzz> manual
  DEPENDS verbsfuzz scripts/manual
  VERBATIM)
add_custom_target(documents ALL DEPENDS fixes/.done manual/verbsfuzz.1)

set(home lib/verbsfuzz)
list(TRANSFORM TARGET_NAMES PREPEND target- OUTPUT_VARIABLE targets)
install(TARGETS verbsfuzz DESTINATION ${home}/bin)
install(TARGETS runner runner-real add-link preload kernel-server DESTINATION ${home}/libexec)
install(TARGETS ${targets} DESTINATION ${home}/targets)
install(DIRECTORY "${PROJECT_BINARY_DIR}/targets" "${PROJECT_BINARY_DIR}/fixes" DESTINATION ${home}
        FILES_MATCHING REGEX "\\.(dict|options|zip|diff)$")
install(DIRECTORY corpus/ DESTINATION ${home}/seeds)
install(DIRECTORY reproducers DESTINATION ${home})
install(PROGRAMS scripts/guest scripts/common.sh scripts/patches DESTINATION ${home}/scripts)
install(FILES scripts/lib/common.py scripts/lib/fixes.py DESTINATION ${home}/scripts/lib)
install(PROGRAMS real/guest/init DESTINATION ${home}/real/guest)

# What is built on first use comes along, if it has been built.
install(DIRECTORY "${PROJECT_BINARY_DIR}/shared" DESTINATION ${home} USE_SOURCE_PERMISSIONS OPTIONAL)
foreach(variant afl memory afl-memory thread)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/${variant}/targets" DESTINATION ${home}/${variant}
          USE_SOURCE_PERMISSIONS OPTIONAL)
endforeach()
install(PROGRAMS "${PROJECT_BINARY_DIR}/targets/pyverbs_fuzzer" DESTINATION ${home}/targets OPTIONAL)
install(PROGRAMS "${PROJECT_BINARY_DIR}/libexec/runner-pyverbs" DESTINATION ${home}/libexec OPTIONAL)
foreach(variant memory thread)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${variant}/libexec/runner"
          DESTINATION ${home}/${variant}/libexec OPTIONAL)
endforeach()

file(CREATE_LINK ../${home}/bin/verbsfuzz "${PROJECT_BINARY_DIR}/generated/verbsfuzz" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/generated/verbsfuzz" DESTINATION bin)
install(FILES "${PROJECT_BINARY_DIR}/manual/verbsfuzz.1" DESTINATION share/man/man1)
install(FILES "${PROJECT_BINARY_DIR}/manual/verbsfuzz.bash"
        DESTINATION share/bash-completion/completions RENAME verbsfuzz)
install(DIRECTORY docs DESTINATION share/doc/verbsfuzz)
install(FILES README.md LICENSE DESTINATION share/doc/verbsfuzz)
# The targets hold rdma-core and libdrm, whose own terms go with them.
file(GLOB licences "${RDMA_CORE_SOURCE}/COPYING*")
install(FILES ${licences} DESTINATION share/doc/verbsfuzz/rdma-core)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The verbsfuzz project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds lifetime bugs in RDMA memory code, with no hardware")
set(CPACK_PACKAGE_DESCRIPTION
    "Fuzzes rdma-core ${RDMA_CORE_VERSION} and libdrm over a fake kernel that injects faults.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libgcc-s1, libstdc++6, libjson-c5, libarchive13, libgc1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++, binutils, gdb, git, libpython3.11, python3, qemu-system-x86")
include(CPack)
