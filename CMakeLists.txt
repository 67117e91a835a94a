cmake_minimum_required(VERSION 3.21)
project(verbsfuzz VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "verbsfuzz needs clang, for libFuzzer. Use scripts/build, or a preset.")
endif()

option(VERBSFUZZ_TESTS "Build the tests and the benchmark" OFF)
option(VERBSFUZZ_SYSTEM "Build against the installed libraries, for the real backend alone" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A null or misaligned pointer that is really used crashes anyway. The libraries also form such
# pointers, shift into the sign bit, and mask the result of clz(0), in ways that do no harm.
set(SANITIZER_FLAGS -fsanitize=address,undefined
    -fno-sanitize=builtin,null,alignment,pointer-overflow,shift-base,object-size,nonnull-attribute)
# Comparisons are of pointers and handles, which no input can match, and tracing them is slow.
set(COVERAGE_FLAGS -fsanitize-coverage=inline-8bit-counters,pc-table)

# Frames must be real, because titles are made of them. Locals start out with a pattern, so that
# one that is used uninitialised gives the same wrong answer every time.
set(LIBRARY_FLAGS
    -g -O1 -fno-inline-functions -fno-omit-frame-pointer -fno-optimize-sibling-calls
    -ftrivial-auto-var-init=pattern -U_FORTIFY_SOURCE -w ${SANITIZER_FLAGS} ${COVERAGE_FLAGS})

include(cmake/features.cmake)
if(NOT VERBSFUZZ_SYSTEM)
  include(cmake/rdma-core.cmake)
  include(cmake/libdrm.cmake)
  include(cmake/libraries.cmake)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)

include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-g -O2 -fno-omit-frame-pointer -Wall -Wextra -Werror
                    -Wno-missing-field-initializers)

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

file(GLOB harness_sources CONFIGURE_DEPENDS abi/*.c seam/*.c fuzz/*.c fuzz/program/*.c
     fuzz/known/*.c)
list(APPEND harness_sources generated/known.c)
file(GLOB real_sources CONFIGURE_DEPENDS real/*.c)
sources_of(op_sources fuzz/ops)
sources_of(runner_sources fuzz/runner)

sources_of(command_sources cli)
add_executable(verbsfuzz ${command_sources} fuzz/runner/json.c real/host.c abi/drm.c
               seam/settings.c)
target_link_libraries(verbsfuzz PRIVATE PkgConfig::JSON_C PkgConfig::LIBZIP)
target_compile_definitions(verbsfuzz PRIVATE VERSION="${PROJECT_VERSION}")
set_target_properties(verbsfuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/corpus" "${PROJECT_BINARY_DIR}/seeds" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scripts" "${PROJECT_BINARY_DIR}/scripts" SYMBOLIC)

add_executable(add-rxe real/guest/add_rxe.c)
set_target_properties(add-rxe PROPERTIES RUNTIME_OUTPUT_DIRECTORY libexec)

if(VERBSFUZZ_SYSTEM)
  include(cmake/system.cmake)
  return()
endif()

sources_of(linked_sources seam/linked mock)
add_library(harness OBJECT ${harness_sources} ${op_sources} ${linked_sources})
set_source_files_properties(${op_sources} PROPERTIES COMPILE_OPTIONS
                            "${LIBRARY_INCLUDES}")
target_compile_options(harness PUBLIC ${SANITIZER_FLAGS})
target_link_options(harness PUBLIC ${SANITIZER_FLAGS})
target_link_libraries(harness PUBLIC "${LIBRARIES_OBJECT}" pthread m)

function(add_harnessed name folder)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE harness)
  add_dependencies(${name} libraries)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                        "${PROJECT_BINARY_DIR}/${folder}")
endfunction()

function(add_fuzz_target name)
  add_harnessed(target-${name} targets fuzz/targets/${name}.c ${ARGN})
  set_target_properties(target-${name} PROPERTIES OUTPUT_NAME ${name}_fuzzer)
  target_link_options(target-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_library(engine OBJECT fuzz/targets/target.c fuzz/targets/mutator.c)
target_compile_options(engine PRIVATE ${SANITIZER_FLAGS})
foreach(name mr mw buffer import umem dmabuf drm all)
  add_fuzz_target(${name} $<TARGET_OBJECTS:engine>)
endforeach()

# The parser's own target needs coverage of our code, where the others need only the libraries'.
set(parser_sources parse.c header.c scanner.c contract.c)
list(TRANSFORM parser_sources PREPEND "${PROJECT_SOURCE_DIR}/fuzz/program/")
add_library(parser OBJECT ${parser_sources})
target_compile_options(parser PRIVATE ${SANITIZER_FLAGS} -fsanitize=fuzzer-no-link)
add_executable(parser_fuzzer fuzz/targets/parser.c $<TARGET_OBJECTS:parser>
               "$<FILTER:$<TARGET_OBJECTS:harness>,EXCLUDE,/program/(parse|header|scanner|contract)\\.c>")
add_dependencies(parser_fuzzer libraries)
target_link_libraries(parser_fuzzer PRIVATE "${LIBRARIES_OBJECT}")
target_link_options(parser_fuzzer PRIVATE ${SANITIZER_FLAGS} -fsanitize=fuzzer)
set_target_properties(parser_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                      "${PROJECT_BINARY_DIR}/targets")

add_harnessed(runner libexec fuzz/targets/runner.c ${runner_sources})
target_link_libraries(runner PRIVATE PkgConfig::JSON_C)

add_harnessed(runner-real libexec fuzz/targets/real.c ${runner_sources} ${real_sources})
target_link_libraries(runner-real PRIVATE PkgConfig::JSON_C)
add_dependencies(runner-real add-rxe)

if(VERBSFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
