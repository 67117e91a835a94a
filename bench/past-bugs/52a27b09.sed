# A split or a merge is not undone when madvise() fails.
# without: fork-tree-allocation
# file: libibverbs/memory.c
686d
