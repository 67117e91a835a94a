# MADV_DONTFORK is advised from the merged node's start.
# file: libibverbs/memory.c
677c\
			if (false)
