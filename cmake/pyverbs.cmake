# pyverbs, from the same tree. Its modules are compiled once, and linked twice: into the `pyverbs`
# target and its runner, which embed Python, and as a package in shared/python for `verbsfuzz exec`.

pkg_check_modules(PYTHON REQUIRED IMPORTED_TARGET python3-embed)
find_program(CYTHON NAMES cython3 cython REQUIRED)

# The modules of the objects that are fuzzed. The rest need only be there to be imported.
set(instrumented base device dmabuf cmid mem_alloc mr pd mlx5dv)

set(package "${PROJECT_BINARY_DIR}/shared/python/pyverbs")
file(GLOB_RECURSE modules RELATIVE "${RDMA_CORE_SOURCE}" "${RDMA_CORE_SOURCE}/pyverbs/*.pyx")
file(GLOB_RECURSE declarations "${RDMA_CORE_SOURCE}/pyverbs/*.pxd")
list(TRANSFORM PYTHON_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE common)
list(APPEND common ${LIBRARY_INCLUDES} -fPIC -fno-strict-aliasing -w -D_GNU_SOURCE
     "-include${PROJECT_SOURCE_DIR}/fuzz/python/sections.h")
# Python keeps pointers to their variables, so those must not be put back between programs.
set(checked ${LIBRARY_FLAGS})
list(REMOVE_ITEM checked -include "${PROJECT_SOURCE_DIR}/seam/state/sections.h")
strip_prefix(checked "${RDMA_CORE_SOURCE}")

set(table "")
foreach(module IN LISTS modules)
  get_filename_component(name "${module}" NAME_WE)
  get_filename_component(folder "${module}" DIRECTORY)
  set(stem "${PROJECT_BINARY_DIR}/pyverbs/${name}")
  set(flags -O0)
  if(name STREQUAL mlx5dv)
    set(flags ${checked} -O0)
  elseif(name IN_LIST instrumented)
    set(flags ${checked})
  endif()
  add_custom_command(OUTPUT "${stem}.o"
    COMMAND "${CYTHON}" -2 --line-directives "${module}" -o "${stem}.c"
    COMMAND "${CMAKE_C_COMPILER}" ${common} ${flags} -c "${stem}.c" -o "${stem}.o"
    DEPENDS "${RDMA_CORE_SOURCE}/${module}" ${declarations}
    WORKING_DIRECTORY "${RDMA_CORE_SOURCE}"
    COMMENT "Building ${module}"
    VERBATIM)

  set(more "")
  if(name STREQUAL dmabuf)
    set(more "${gpu_allocator}")
  endif()
  set(library "${PROJECT_BINARY_DIR}/shared/python/${folder}/${name}.so")
  add_custom_command(OUTPUT "${library}"
    COMMAND "${CMAKE_C_COMPILER}" -shared "${stem}.o" ${more} -o "${library}" -Lshared/lib
            -Wl,--as-needed -libverbs -lrdmacm -lmlx5 -lefa "${RDMA_CORE_BUILD}/util/librdma_util_pic.a"
    DEPENDS "${stem}.o" ${more}
    COMMENT "Linking ${name}.so"
    VERBATIM)
  list(APPEND extensions "${library}")
  if(NOT folder MATCHES efa)
    string(REPLACE / . dotted "${folder}/${name}")
    string(APPEND table "MODULE(${name}, \"${dotted}\")\n")
    list(APPEND embedded "${stem}.o")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/python_modules.h CONTENT "${table}")

file(GLOB_RECURSE scripts RELATIVE "${RDMA_CORE_SOURCE}/pyverbs" "${RDMA_CORE_SOURCE}/pyverbs/*.py")
foreach(script IN LISTS scripts)
  configure_file("${RDMA_CORE_SOURCE}/pyverbs/${script}" "${package}/${script}" COPYONLY)
endforeach()
file(CONFIGURE OUTPUT "${package}/__version__.py" CONTENT "__version__ = '${RDMA_CORE_VERSION}'\n")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/pyverbs")

add_custom_target(pyverbs-modules DEPENDS ${embedded})
add_dependencies(pyverbs-modules libraries)
add_custom_target(pyverbs-package DEPENDS ${extensions})
add_dependencies(pyverbs-package shared pyverbs-modules)

set(joined "${PROJECT_BINARY_DIR}/pyverbs/libraries.o")
join_libraries("${joined}" ${embedded})
add_library(python OBJECT EXCLUDE_FROM_ALL fuzz/python/interpreter.c fuzz/python/call.c)
target_compile_options(python PRIVATE ${SANITIZER_FLAGS})
target_compile_definitions(python PRIVATE "PYTHON_HOME=\"${PYTHON_PREFIX}\"")
target_link_libraries(python PUBLIC PkgConfig::PYTHON)
add_custom_target(pyverbs-libraries DEPENDS "${joined}")
add_dependencies(pyverbs-libraries pyverbs-modules)

function(add_embedding name output folder)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN} $<TARGET_OBJECTS:harness>)
  add_dependencies(${name} pyverbs-libraries)
  target_compile_options(${name} PRIVATE ${SANITIZER_FLAGS})
  # The modules name more of the libraries than any op reaches.
  target_link_options(${name} PRIVATE ${SANITIZER_FLAGS} -no-pie -Wl,--unresolved-symbols=ignore-all)
  target_link_libraries(${name} PRIVATE python "${joined}" pthread m)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${output}
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
endfunction()

add_embedding(runner-pyverbs runner-pyverbs libexec fuzz/targets/runner.c)
target_link_libraries(runner-pyverbs PRIVATE services)
pack_target(pyverbs "corpus/pyverbs/*.vf")
add_embedding(target-pyverbs pyverbs_fuzzer targets fuzz/targets/pyverbs.c $<TARGET_OBJECTS:engine>
              "${PROJECT_BINARY_DIR}/targets/pyverbs_fuzzer.dict")
target_link_libraries(target-pyverbs PRIVATE ${ENGINE_LINK})
