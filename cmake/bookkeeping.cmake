# The *bookkeeping* is the part of the harness that touches no memory of the libraries', but through
# functions that ASan intercepts. Instrumenting it could find only our own mistakes, and takes a
# third of the speed. So only the unit tests have a copy that is instrumented.
#   BOOKKEEPING  matches its sources and their objects

set(patterns
  "abi/(event|provider|request|settings)" "fuzz/(known|program)/[a-z_]+"
  "fuzz/executor/(borrows|executor|keys|model|results|schedule|step|transcript|verdict|warm)"
  "mock/(device|kernel|mock|files/file|memory/arena|memory/memory)" "mock/uverbs/[a-z_]+"
  "seam/(fault|frame|seam|stack)" "seam/libc/(files|mappings|requests)" "seam/(state|threads)/[a-z_]+"
  "seam/ledgers/(descriptors|heap|locks|objects|pages|regions)")
list(JOIN patterns "|" patterns)
set(BOOKKEEPING "/(${patterns})\\.c")
set(UNINSTRUMENTED "-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/bookkeeping.txt")

get_target_property(bookkeeping_sources harness SOURCES)
list(FILTER bookkeeping_sources INCLUDE REGEX "${BOOKKEEPING}$")
set_source_files_properties(${bookkeeping_sources} PROPERTIES COMPILE_OPTIONS
                            "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,harness>:${UNINSTRUMENTED}>")
