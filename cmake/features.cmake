# In the order of enum provider_id.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS seam/providers.h)
file(READ "${PROJECT_SOURCE_DIR}/seam/providers.h" text)
string(REGEX MATCHALL "row\\([A-Z0-9_]+,[ \t\n\\]*[a-z0-9_]+" PROVIDER_NAMES "${text}")
list(TRANSFORM PROVIDER_NAMES REPLACE ".*[^a-z0-9_]" "")

# Writes library_features.h, which says which PROVIDERS were built, and which of the calls that some
# supported version lacks are in HEADERS. See fuzz/ops/compat.h.
function(detect_features version providers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(header IN LISTS ARGN)
    file(READ "${header}" text)
    string(APPEND declarations "${text}")
  endforeach()
  set(features "#define RDMA_CORE_VERSION \"${version}\"\n")
  string(TOUPPER "${providers}" providers)
  list(JOIN providers ") | ONLY(" providers)
  string(APPEND features "#define BUILT_PROVIDERS (ONLY(${providers}))\n")
  # efadv_create_cq() is older than what it is wanted for.
  string(REPLACE "} ext_mem_dmabuf;" " efadv_dmabuf_cq(x" declarations "${declarations}")
  foreach(call efadv_dmabuf_cq manadv_set_context_attr mlx4dv_set_context_attr dmabuf_alloc
               ibv_alloc_buf ibv_alloc_dmah ibv_dm_export_dmabuf_fd
               ibv_export_buf_dmabuf_fd ibv_reg_mr_ex mlx5dv_devx_umem_import mlx5dv_reg_dmabuf_mr)
    if(declarations MATCHES "[ *\n]${call}\\([a-z]")
      string(APPEND features "#define HAVE_${call} 1\n")
    else()
      string(APPEND features "#define HAVE_${call} 0\n")
      message(STATUS "This build of rdma-core ${version} lacks ${call}: its ops are unsupported")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT generated/library_features.h CONTENT "${features}")
endfunction()
