# file: libibverbs/memory.c
561,565d
592c\
	if (tmp && !tmp->refcnt && !node->refcnt)
596c\
	if (tmp && !tmp->refcnt && !node->refcnt)
649a\
	node = __mm_find_start(end, end);\
	if (node->end > end && !split_range(node, end + 1)) {\
		ret = -1;\
		goto out;\
	}\

657,663d
700a\
		tmp = __mm_prev(node);\
		if (tmp && !tmp->refcnt && !node->refcnt)\
			node = merge_ranges(node, tmp);
706c\
		if (tmp && !tmp->refcnt && !node->refcnt)
