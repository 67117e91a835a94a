# The fuzz targets, each with its seeds, dictionary and options beside it, as OSS-Fuzz wants them.

set(TARGET_NAMES mr mw buffer import umem dmabuf drm queue cm threads all)

add_harnessed(pack libexec fuzz/targets/pack.c)
set(engine_sources target.c alone.c mutator.c feedback.c parents.c fault_queue.c variations.c
    relay.c hooks.c)
list(TRANSFORM engine_sources PREPEND fuzz/targets/)
add_library(engine OBJECT ${engine_sources})
foreach(name strcmp strncmp strcasecmp strstr memcmp)
  list(APPEND ENGINE_LINK -Wl,--defsym=__sanitizer_weak_hook_${name}=ignore_comparison)
endforeach()
target_compile_options(engine PRIVATE ${SANITIZER_FLAGS} ${UNINSTRUMENTED})

if(VERBSFUZZ_ENGINE STREQUAL afl AND NOT VERBSFUZZ_EXTERNAL OR VERBSFUZZ_TESTS)
  add_library(mutator MODULE fuzz/targets/afl_mutator.c)
  set_target_properties(mutator PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/targets")
  add_dependencies(engine mutator)
endif()

function(pack_target name)
  set(stem "${PROJECT_BINARY_DIR}/targets/${name}_fuzzer")
  set(scratch "${PROJECT_BINARY_DIR}/generated/seeds-${name}")
  file(GLOB seeds CONFIGURE_DEPENDS ${ARGN})
  add_custom_command(OUTPUT "${stem}.dict" "${stem}_seed_corpus.zip"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${scratch}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${scratch}"
    COMMAND pack ${name} "${stem}.dict" "${scratch}" ${seeds}
    COMMAND "${CMAKE_COMMAND}" -E chdir "${scratch}"
            "${CMAKE_COMMAND}" -E tar cf "${stem}_seed_corpus.zip" --format=zip .
    DEPENDS pack ${seeds}
    COMMENT "Packing the seeds and the dictionary of ${name}"
    VERBATIM)
  # The ledgers find leaks, and say more about them than LeakSanitizer.
  file(CONFIGURE OUTPUT "${stem}.options" CONTENT
       "[libfuzzer]\nmax_len = 2048\ndetect_leaks = 0\nentropic = 0\n\n[asan]\ndetect_leaks = 0\n")
endfunction()

function(add_fuzz_target name)
  set(folders ${name})
  if(name STREQUAL all)
    set(folders buffer devices dmabuf drm import mr mw queue umem)
  endif()
  if(name STREQUAL threads)
    list(APPEND folders buffer cm drm import mr mw queue umem)
  endif()
  if(name MATCHES "^(all|buffer|queue|threads)$")
    list(APPEND folders providers)
  endif()
  list(TRANSFORM folders REPLACE ".+" "corpus/\\0/*.vf" OUTPUT_VARIABLE patterns)
  # Defects lie close together, and a fixed one may come back.
  if(name STREQUAL all)
    file(GLOB reproducers CONFIGURE_DEPENDS reproducers/*/program.vf)
    list(FILTER reproducers EXCLUDE REGEX "/reproducers/(pyverbs|race|rdmacm)-")
    list(APPEND patterns ${reproducers})
  elseif(name STREQUAL cm)
    list(APPEND patterns "reproducers/rdmacm-*/program.vf")
  elseif(name STREQUAL threads)
    list(APPEND patterns "reproducers/race-*/program.vf")
  endif()
  pack_target(${name} ${patterns})
  add_harnessed(target-${name} targets fuzz/targets/${name}.c $<TARGET_OBJECTS:engine>
                "${PROJECT_BINARY_DIR}/targets/${name}_fuzzer.dict")
  set_target_properties(target-${name} PROPERTIES OUTPUT_NAME ${name}_fuzzer)
  target_link_libraries(target-${name} PRIVATE ${ENGINE_LINK})
  if(VERBSFUZZ_EXTERNAL)
    set_target_properties(target-${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endfunction()

foreach(name IN LISTS TARGET_NAMES)
  add_fuzz_target(${name})
endforeach()

# The parser's own target needs coverage of our code, where the others need only the libraries'.
if(NOT VERBSFUZZ_EXTERNAL AND VERBSFUZZ_ENGINE STREQUAL libfuzzer)
  set(parser_sources parse.c header.c faults.c pauses.c scanner.c contract.c)
  list(TRANSFORM parser_sources PREPEND "${PROJECT_SOURCE_DIR}/fuzz/program/")
  add_library(parser OBJECT ${parser_sources})
  target_compile_options(parser PRIVATE ${SANITIZER_FLAGS} -fsanitize=fuzzer-no-link)
  add_executable(parser_fuzzer fuzz/targets/parser.c $<TARGET_OBJECTS:parser>
    "$<FILTER:$<TARGET_OBJECTS:harness>,EXCLUDE,/program/(parse|header|faults|pauses|scanner|contract)\\.c>")
  add_dependencies(parser_fuzzer libraries)
  target_link_libraries(parser_fuzzer PRIVATE "${LIBRARIES_OBJECT}")
  target_link_options(parser_fuzzer PRIVATE ${SANITIZER_FLAGS} ${RUNTIME_LINK} -fsanitize=fuzzer)
  set_target_properties(parser_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                        "${PROJECT_BINARY_DIR}/targets")
endif()
