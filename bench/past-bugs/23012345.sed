# ibv_get_device_list() takes no lock.
# target: threads
# sanitizer: thread
# file: libibverbs/device.c
67d
94d
