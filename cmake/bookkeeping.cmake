# The *bookkeeping* is the part of the harness that touches no memory of the libraries', but through
# functions that ASan intercepts. Instrumenting it could find only our own mistakes, and takes a
# third of the speed. So only the unit tests have a copy that is instrumented.
#   BOOKKEEPING  matches its sources and their objects

set(patterns
  "abi/request" "fuzz/(executor|keys|model|results|step|warm)" "fuzz/(known|program)/[a-z_]+"
  "mock/(arena|file|memory|mock)" "mock/uverbs/[a-z_]+"
  "seam/(descriptors|fault|files|heap|locks|mappings|objects|pages|pool|regions|requests|seam)"
  "seam/(settings|snapshot|stack)")
list(JOIN patterns "|" patterns)
set(BOOKKEEPING "/(${patterns})\\.c")
set(UNINSTRUMENTED "-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/bookkeeping.txt")

get_target_property(bookkeeping_sources harness SOURCES)
list(FILTER bookkeeping_sources INCLUDE REGEX "${BOOKKEEPING}$")
set_source_files_properties(${bookkeeping_sources} PROPERTIES COMPILE_OPTIONS
                            "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,harness>:${UNINSTRUMENTED}>")
