# Runs at the start of rdma-core's configuration, so that this folder is searched before its own.
include_directories("${CMAKE_CURRENT_LIST_DIR}/../seam/headers")
