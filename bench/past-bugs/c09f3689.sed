# MADV_DONTFORK is advised from the merged node's start.
# without: fork-tree-allocation
# file: libibverbs/memory.c
677c\
			if (false)
