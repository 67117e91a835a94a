add_executable(empty_fuzzer empty.c)
target_compile_options(empty_fuzzer PRIVATE ${SANITIZER_FLAGS} ${COVERAGE_FLAGS})
target_link_options(empty_fuzzer PRIVATE ${SANITIZER_FLAGS} -fsanitize=fuzzer)

add_harnessed(straight bench straight.c)
target_compile_options(straight PRIVATE ${LIBRARY_INCLUDES})
foreach(name allocate free open close ioctl mmap munmap lock unlock)
  target_link_options(straight PRIVATE -Wl,--wrap=seam_${name})
endforeach()

add_harnessed(repeat bench repeat.c ../fuzz/targets/all.c $<TARGET_OBJECTS:engine>)

add_library(unchanged MODULE unchanged.c)
