# efa gives back a request's index without the queue's lock.
# target: threads
# sanitizer: thread
# file: providers/efa/verbs.c
486,487d
493,494d
