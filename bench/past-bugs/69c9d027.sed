# Earlier nodes are not rolled back when madvise() fails.
# file: libibverbs/memory.c
688c\
				if (true)
