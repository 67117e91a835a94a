cmake_minimum_required(VERSION 3.21)
project(verbsfuzz VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "verbsfuzz needs clang, for libFuzzer. Use scripts/build, or a preset.")
endif()

option(VERBSFUZZ_TESTS "Build the tests and the benchmark" OFF)
option(VERBSFUZZ_WERROR "Take warnings as errors, as CI does" OFF)
option(VERBSFUZZ_PYVERBS "Add the targets that need Cython" OFF)
option(VERBSFUZZ_SYSTEM "Build against the installed libraries, for the real backend alone" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/flags.cmake)
include(cmake/features.cmake)
if(NOT VERBSFUZZ_SYSTEM)
  include(cmake/rdma-core.cmake)
  include(cmake/libdrm.cmake)
  include(cmake/libraries.cmake)
endif()

include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-g -O2 -fno-omit-frame-pointer -Wall -Wextra -Wno-missing-field-initializers)
# Somebody else's compiler may warn of more.
if(VERBSFUZZ_WERROR)
  add_compile_options(-Werror)
endif()

function(sources_of variable)
  list(TRANSFORM ARGN APPEND "/*.c")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# The harness: everything between an input and the libraries, and under them. These are object
# libraries, because ops are found by their section and nothing refers to them by name.
file(GLOB known_files CONFIGURE_DEPENDS reproducers/*/finding.txt reproducers/*/program.vf)
file(CONFIGURE OUTPUT generated/known.list CONTENT "${known_files}")
add_custom_command(OUTPUT generated/known.c
  COMMAND "${CMAKE_COMMAND}" "-DREPRODUCERS=${PROJECT_SOURCE_DIR}/reproducers"
          -DOUTPUT=generated/known.c -P "${PROJECT_SOURCE_DIR}/cmake/embed-known.cmake"
  DEPENDS ${known_files} "${PROJECT_BINARY_DIR}/generated/known.list" cmake/embed-known.cmake
  VERBATIM)

file(GLOB seam_sources CONFIGURE_DEPENDS seam/*.c seam/libc/*.c seam/ledgers/*.c seam/state/*.c
     seam/threads/*.c)
sources_of(abi_sources abi)
sources_of(harness_sources fuzz/executor fuzz/program fuzz/known)
list(APPEND harness_sources ${abi_sources} ${seam_sources} generated/known.c)
file(GLOB real_sources CONFIGURE_DEPENDS real/*.c)
sources_of(op_sources fuzz/ops)
sources_of(runner_sources fuzz/runner fuzz/repro)
file(GLOB_RECURSE helper_headers CONFIGURE_DEPENDS fuzz/helpers/*.h fuzz/ops/direct/helpers/*.h)
set(helpers_file "${PROJECT_BINARY_DIR}/generated/helpers.txt")
add_custom_command(OUTPUT "${helpers_file}"
  COMMAND "${CMAKE_COMMAND}" -E cat ${helper_headers} > "${helpers_file}"
  DEPENDS ${helper_headers}
  VERBATIM)
set_source_files_properties(fuzz/repro/helpers.c PROPERTIES OBJECT_DEPENDS "${helpers_file}"
                            COMPILE_DEFINITIONS "HELPERS_FILE=\"${helpers_file}\"")
set(intended_races "${PROJECT_SOURCE_DIR}/fuzz/executor/intended-races.txt")
set_source_files_properties(fuzz/executor/races.c PROPERTIES OBJECT_DEPENDS "${intended_races}"
                            COMPILE_DEFINITIONS "INTENDED_RACES=\"${intended_races}\"")

if(NOT VERBSFUZZ_EXTERNAL)
  include(cmake/command.cmake)
endif()
if(VERBSFUZZ_SYSTEM)
  include(cmake/system.cmake)
  return()
endif()

sources_of(linked_sources seam/linked mock)
add_library(harness OBJECT ${harness_sources} ${op_sources} ${linked_sources})
set_source_files_properties(${op_sources} PROPERTIES COMPILE_OPTIONS "${LIBRARY_INCLUDES}")
target_compile_options(harness PUBLIC ${SANITIZER_FLAGS})
target_link_options(harness PUBLIC ${SANITIZER_FLAGS} ${RUNTIME_LINK})
target_link_libraries(harness PUBLIC "${LIBRARIES_OBJECT}" pthread m)
include(cmake/bookkeeping.cmake)

function(add_harnessed name folder)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE harness)
  add_dependencies(${name} libraries)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                        "${PROJECT_BINARY_DIR}/${folder}")
endfunction()

include(cmake/targets.cmake)
if(VERBSFUZZ_EXTERNAL)
  return()
endif()

add_library(services OBJECT ${runner_sources})
target_compile_options(services PRIVATE ${SANITIZER_FLAGS})
target_link_libraries(services PUBLIC PkgConfig::JSON_C)

add_library(standalone-helpers OBJECT fuzz/helpers/standalone/all.c fuzz/helpers/standalone/threads.c)
target_compile_options(standalone-helpers PRIVATE ${LIBRARY_INCLUDES} -Wno-unused-variable)

add_harnessed(runner libexec fuzz/targets/runner.c)
target_link_libraries(runner PRIVATE services)

add_harnessed(runner-real libexec fuzz/targets/real.c ${real_sources})
target_link_libraries(runner-real PRIVATE services)
add_dependencies(runner-real add-link)

include(cmake/exec.cmake)
if(VERBSFUZZ_PYVERBS)
  include(cmake/pyverbs.cmake)
endif()
include(cmake/install.cmake)

if(VERBSFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
