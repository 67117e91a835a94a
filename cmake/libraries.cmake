# Joins the libraries under test into one object, LIBRARIES_OBJECT, whose calls into libc lead to
# the seam. LIBRARY_INCLUDES are the flags that find their headers.

set(LIBRARY_INCLUDES "${RDMA_CORE_BUILD}/include" "${RDMA_CORE_SOURCE}/pyverbs" "${LIBDRM_SOURCE}"
    "${LIBDRM_SOURCE}/include/drm" "${LIBDRM_SOURCE}/amdgpu" "${LIBDRM_SOURCE}/radeon")
list(TRANSFORM LIBRARY_INCLUDES PREPEND -isystem)

# rdma-core's GPU allocator belongs to pyverbs, but is plain C.
set(flags ${LIBRARY_FLAGS} ${LIBRARY_INCLUDES})
strip_prefix(flags "${RDMA_CORE_SOURCE}")
set(gpu_allocator "${PROJECT_BINARY_DIR}/gpu-allocator.o")
add_custom_command(OUTPUT "${gpu_allocator}"
  COMMAND ${LIBRARY_ENV} "${LIBRARY_COMPILER}" ${flags} -fPIC -D_GNU_SOURCE -o "${gpu_allocator}"
          -c "${RDMA_CORE_SOURCE}/pyverbs/dmabuf_alloc.c"
  DEPENDS "${RDMA_CORE_SOURCE}/pyverbs/dmabuf_alloc.c"
  VERBATIM)

set(text "")
foreach(source seam/libc/wrap.c seam/libc/wrap_heap.c seam/libc/wrap_locks.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ "${PROJECT_SOURCE_DIR}/${source}" more)
  string(APPEND text "${more}")
endforeach()
string(REGEX MATCHALL "\n(WRAP(_VARIABLE)?\\([^,]+, *|ALIAS\\()[A-Za-z0-9_]+" wrapped "${text}")
list(TRANSFORM wrapped REPLACE ".*[ (]" "--wrap=")
if(VERBSFUZZ_SANITIZER STREQUAL thread)
  list(APPEND wrapped --wrap=memset --wrap=memcpy --wrap=memmove
       --wrap=__tsan_atomic32_store)
endif()

# A provider is found by its constructor, so all of it is taken. Of the rest, only the objects
# that these calls lead to are.
set(roots ibv_get_device_list ibv_alloc_pd ibv_fork_init drmGetVersion drmModeCreateDumbBuffer
    ibv_event_type_str rdma_create_id rsocket
    amdgpu_device_initialize amdgpu_bo_alloc radeon_bo_open radeon_bo_manager_gem_ctor)
list(TRANSFORM roots PREPEND --undefined=)

# Coverage must count the files that nothing leads to as well.
if(VERBSFUZZ_SANITIZER STREQUAL coverage)
  list(APPEND providers lib/statics/libibverbs.a)
endif()

function(join_libraries output)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_LINKER}" -r -o "${output}" ${wrapped} ${roots} ${ARGN} "${gpu_allocator}"
            --whole-archive ${providers} --no-whole-archive
            --start-group ${helpers} ${libdrm_archives} --end-group
    DEPENDS ${rdma_core_archives} ${libdrm_archives} "${gpu_allocator}" ${ARGN}
    WORKING_DIRECTORY "${RDMA_CORE_BUILD}"
    COMMENT "Joining the libraries to the seam"
    VERBATIM)
endfunction()

set(LIBRARIES_OBJECT "${PROJECT_BINARY_DIR}/libraries.o")
join_libraries("${LIBRARIES_OBJECT}")
add_custom_target(libraries DEPENDS "${LIBRARIES_OBJECT}")
add_dependencies(libraries rdma-core libdrm)
