pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(instrumented OBJECT ${bookkeeping_sources})
target_compile_options(instrumented PRIVATE ${SANITIZER_FLAGS})

function(add_unit_test name)
  add_executable(test-${name} ${ARGN} unit/support.c $<TARGET_OBJECTS:instrumented>
                 "$<FILTER:$<TARGET_OBJECTS:harness>,EXCLUDE,${BOOKKEEPING}>")
  add_dependencies(test-${name} libraries)
  target_compile_options(test-${name} PRIVATE ${SANITIZER_FLAGS} ${LIBRARY_INCLUDES})
  target_link_options(test-${name} PRIVATE ${SANITIZER_FLAGS} ${RUNTIME_LINK})
  target_compile_options(test-${name} PRIVATE -Wno-unused-parameter)
  target_link_libraries(test-${name} PRIVATE "${LIBRARIES_OBJECT}" PkgConfig::CMOCKA pthread m)
  add_test(NAME unit/${name} COMMAND test-${name})
endfunction()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_sources EXCLUDE REGEX support.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_unit_test(${name} "${source}")
endforeach()

target_sources(test-intervals PRIVATE ../base/intervals.c)
target_sources(test-guidance PRIVATE ../fuzz/targets/parents.c ../fuzz/targets/variations.c)

file(GLOB scene_sources CONFIGURE_DEPENDS unit/findings/*.c)
add_unit_test(findings ${scene_sources})
target_compile_definitions(test-findings PRIVATE "TESTS_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  string(REPLACE .sh "" name "${script}")
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800
                       ENVIRONMENT "VERBSFUZZ_BUILD=${PROJECT_BINARY_DIR}")
  # The slow ones start first, so that both cores stay busy to the end.
  file(STRINGS "${script}" is_slow REGEX "^# Slow: ")
  if(is_slow)
    set_tests_properties(${name} PROPERTIES LABELS slow COST 100)
  endif()
  # These share build/edited, and so run one after another. None must keep a core waiting for it.
  file(STRINGS "${script}" edits REGEX "build_edited|verbsfuzz check")
  if(edits)
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK edited COST 200)
  endif()
endforeach()

add_library(cuda-stand-in SHARED real/cuda.c)
target_compile_options(cuda-stand-in PRIVATE -Wno-unused-parameter)
set_target_properties(cuda-stand-in PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

# The tests build these as a user would. They are named here for clang-tidy's sake.
file(GLOB applications CONFIGURE_DEPENDS exec/*.c exec/mpi/*.c ../bench/exec.c ../examples/*.c ../reproducers/*/*.c)
add_library(applications OBJECT EXCLUDE_FROM_ALL ${applications})
pkg_check_modules(MPI ompi-c)
target_include_directories(applications SYSTEM PRIVATE ${MPI_INCLUDE_DIRS})
target_compile_options(applications PRIVATE ${LIBRARY_INCLUDES} -Wno-unused-parameter)
