# A split or a merge is not undone when madvise() fails.
# file: libibverbs/memory.c
686d
