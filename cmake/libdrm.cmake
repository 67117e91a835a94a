# Builds the libdrm tree LIBDRM_SOURCE with its own build system.

set(LIBDRM_SOURCE "" CACHE PATH "A libdrm source tree")
if(NOT EXISTS "${LIBDRM_SOURCE}/xf86drm.c")
  message(FATAL_ERROR "LIBDRM_SOURCE ('${LIBDRM_SOURCE}') is not a libdrm source tree. "
                      "scripts/build gets one and sets it.")
endif()

string(MD5 configuration "${LIBDRM_SOURCE} ${LIBRARY_COMPILER} ${LIBRARY_FLAGS}")
string(SUBSTRING "${configuration}" 0 8 configuration)
set(LIBDRM_BUILD "${PROJECT_BINARY_DIR}/libdrm-${configuration}")

if(NOT EXISTS "${LIBDRM_BUILD}/build.ninja")
  message(STATUS "Configuring libdrm")
  # meson names the sources relative to its build folder.
  file(RELATIVE_PATH relative "${LIBDRM_BUILD}" "${LIBDRM_SOURCE}")
  set(flags ${LIBRARY_FLAGS})
  strip_prefix(flags "${relative}")
  list(JOIN flags "','" flags)
  set(disabled intel nouveau vmwgfx omap exynos freedreno tegra vc4 etnaviv cairo-tests man-pages
      valgrind)
  list(TRANSFORM disabled REPLACE ".+" "-D\\0=disabled")
  # With udev on, the library has no code that makes or removes device nodes.
  execute_process(
    COMMAND ${LIBRARY_ENV} AFL_NOOPT=1 "CC=${LIBRARY_COMPILER}" meson setup "${LIBDRM_BUILD}"
            "${LIBDRM_SOURCE}" --buildtype=plain --default-library=both --prefix=/usr -Db_lundef=false
            -Damdgpu=enabled -Dradeon=enabled -Dudev=true -Dtests=false ${disabled}
            "-Dc_args=['${flags}']" "-Dc_link_args=['${flags}']"
    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE failed)
  if(failed)
    file(REMOVE_RECURSE "${LIBDRM_BUILD}")
    message(FATAL_ERROR "${log}\nlibdrm's own configuration failed; its output is above.")
  endif()
endif()

set(archives libdrm.a amdgpu/libdrm_amdgpu.a radeon/libdrm_radeon.a)
list(TRANSFORM archives PREPEND "${LIBDRM_BUILD}/" OUTPUT_VARIABLE libdrm_archives)
add_custom_target(libdrm
  COMMAND ${LIBRARY_ENV} "${CMAKE_MAKE_PROGRAM}" --quiet ${archives}
  BYPRODUCTS ${libdrm_archives}
  WORKING_DIRECTORY "${LIBDRM_BUILD}"
  COMMENT "Building libdrm"
  VERBATIM)
