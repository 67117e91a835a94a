# file: libibverbs/memory.c
685a\
				uintptr_t failed_at = start > node->start ? start : node->start;\

695c\
				if (failed_at == start)\
					goto out;\
				end = failed_at - 1;
