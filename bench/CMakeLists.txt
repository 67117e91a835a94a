add_executable(empty_fuzzer empty.c)
target_compile_options(empty_fuzzer PRIVATE ${SANITIZER_FLAGS} ${COVERAGE_FLAGS})
target_link_options(empty_fuzzer PRIVATE ${SANITIZER_FLAGS} -fsanitize=fuzzer)
