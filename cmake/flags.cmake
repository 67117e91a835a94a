# How each kind of build compiles and links.
#   SANITIZER_FLAGS  for the harness and the libraries
#   LIBRARY_*        the compiler, its environment and its flags, for the libraries under test
#   ENGINE_LINK      what makes a target of the harness; RUNTIME_LINK, what the libraries then need

set(VERBSFUZZ_ENGINE libfuzzer CACHE STRING "libfuzzer or afl")
set(VERBSFUZZ_SANITIZER address CACHE STRING "address, memory, thread or coverage")
option(VERBSFUZZ_EXTERNAL "Take the sanitizer and the engine from OSS-Fuzz's variables" OFF)

# Every provider takes container_of() and offsets of a null pointer, which the first three would
# report. One that is really used crashes, and is reported as that. Alignment is tested at every
# access, which gives the engine four times the edges. cmake/idioms.txt narrows four more checks.
set(harmless -fno-sanitize=null,object-size,pointer-overflow,alignment
    -fno-sanitize=unsigned-integer-overflow,function,vptr)
set(LIBRARY_COMPILER "${CMAKE_C_COMPILER}")

if(VERBSFUZZ_EXTERNAL)
  enable_language(CXX)
  separate_arguments(COVERAGE_FLAGS UNIX_COMMAND "${CMAKE_C_FLAGS}")
  separate_arguments(ENGINE_LINK UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
  set(SANITIZER_FLAGS ${harmless})
  # The libraries pass unwritten values to functions that then ignore them. Since clang 16, MSan takes
  # the passing for a use. A real use is still caught where it is made.
  if(CMAKE_C_FLAGS MATCHES "-fsanitize=memory")
    list(APPEND SANITIZER_FLAGS -fno-sanitize-memory-param-retval)
  endif()
  # Only the libraries guide the engine, and only they count as covered.
  add_compile_options(-fno-sanitize=fuzzer-no-link -fno-profile-instr-generate -fno-coverage-mapping)
  set(CMAKE_C_COMPILER_LAUNCHER env AFL_NOOPT=1)
elseif(VERBSFUZZ_SANITIZER STREQUAL memory)
  set(SANITIZER_FLAGS -fsanitize=memory,undefined -fsanitize-memory-track-origins=1 ${harmless})
elseif(VERBSFUZZ_SANITIZER STREQUAL thread)
  # The harness is one thread, whichever it plays.
  add_compile_definitions(WITH_TSAN=1)
  set(LIBRARY_SANITIZER -fsanitize=thread)
  set(RUNTIME_LINK -fsanitize=thread)
elseif(VERBSFUZZ_SANITIZER STREQUAL coverage)
  set(SANITIZER_FLAGS -fsanitize=undefined ${harmless})
else()
  set(SANITIZER_FLAGS -fsanitize=address,undefined ${harmless})
endif()

if(VERBSFUZZ_EXTERNAL)
elseif(VERBSFUZZ_SANITIZER STREQUAL coverage)
  set(COVERAGE_FLAGS -fprofile-instr-generate -fcoverage-mapping)
  set(LIBRARY_LAUNCHER "${PROJECT_SOURCE_DIR}/cmake/name-by-path")
  set(RUNTIME_LINK -fprofile-instr-generate -no-pie)
  set(ENGINE_LINK -fsanitize=fuzzer)
elseif(VERBSFUZZ_ENGINE STREQUAL afl)
  find_program(AFL_COMPILER afl-clang-fast REQUIRED)
  get_filename_component(afl_home "${AFL_COMPILER}" DIRECTORY)
  find_file(AFL_DRIVER libAFLDriver.a HINTS "${afl_home}/../lib/afl" "${afl_home}" REQUIRED)
  get_filename_component(afl_home "${AFL_DRIVER}" DIRECTORY)
  set(LIBRARY_COMPILER "${AFL_COMPILER}")
  # One binary serves for comparison logging too. Its hooks return at once while nobody listens.
  set(LIBRARY_ENVIRONMENT AFL_LLVM_CMPLOG=1 AFL_DONT_OPTIMIZE=1 AFL_QUIET=1)
  set(RUNTIME_LINK "${afl_home}/afl-compiler-rt.o")
  set(ENGINE_LINK "${AFL_DRIVER}")
else()
  # Comparisons are of pointers and handles, which no input can match, and tracing them is slow.
  set(COVERAGE_FLAGS -fsanitize-coverage=inline-8bit-counters,pc-table)
  set(ENGINE_LINK -fsanitize=fuzzer)
endif()

# Frames must be real, because titles are made of them. Calls that are merged would have no line.
set(LIBRARY_FLAGS ${COVERAGE_FLAGS} ${SANITIZER_FLAGS} ${LIBRARY_SANITIZER} -g -O1 -fno-inline-functions
    -fno-omit-frame-pointer -fno-optimize-sibling-calls -U_FORTIFY_SOURCE -w
    -mllvm -enable-tail-merge=false "-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/idioms.txt"
    -include "${PROJECT_SOURCE_DIR}/seam/state/sections.h")
# Without MSan, a local that is used uninitialised must give the same wrong answer every time.
if(NOT LIBRARY_FLAGS MATCHES "-fsanitize=memory")
  list(APPEND LIBRARY_FLAGS -ftrivial-auto-var-init=pattern)
endif()

# Appends the flags that make the names of files in stacks relative to FOLDER. llvm-cov needs them
# whole, to find the source.
function(strip_prefix variable folder)
  if(NOT LIBRARY_FLAGS MATCHES "-fcoverage-mapping")
    set(${variable} ${${variable}} "-ffile-prefix-map=${folder}/=" -fdebug-compilation-dir=.
        PARENT_SCOPE)
  endif()
endfunction()

set(LIBRARY_ENV "${CMAKE_COMMAND}" -E env --unset=CFLAGS --unset=CXXFLAGS ${LIBRARY_ENVIRONMENT})
