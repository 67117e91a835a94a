# file: libibverbs/memory.c
623a\
/* The protected ranges that lie in huge pages. */\
static struct huge_range {\
	void *base;\
	size_t size;\
	unsigned long page_size;\
	struct huge_range *next;\
} *huge_ranges;\
\
static unsigned long forget_page_size(void *base, size_t size)\
{\
	struct huge_range **link = &huge_ranges, *range;\
	unsigned long found = page_size;\
\
	pthread_mutex_lock(&mm_mutex);\
	while ((range = *link) && (range->base != base || range->size != size))\
		link = &range->next;\
	if (range) {\
		found = range->page_size;\
		*link = range->next;\
		free(range);\
	}\
	pthread_mutex_unlock(&mm_mutex);\
	return found;\
}\
\
/* Returns 0 if there is no memory. */\
static unsigned long remember_page_size(void *base, size_t size)\
{\
	unsigned long found = get_page_size(base);\
	struct huge_range *range;\
\
	/* Pages that are still counted keep their size, even if they have been unmapped. */\
	pthread_mutex_lock(&mm_mutex);\
	for (range = huge_ranges; range; range = range->next) {\
		uintptr_t mask = range->page_size - 1, start = (uintptr_t)range->base;\
\
		if ((uintptr_t)base >= (start & ~mask) &&\
		    (uintptr_t)base <= ((start + range->size - 1) | mask))\
			found = range->page_size;\
	}\
	pthread_mutex_unlock(&mm_mutex);\
	if (found == page_size)\
		return found;\
	range = malloc(sizeof(*range));\
	if (!range)\
		return 0;\
	pthread_mutex_lock(&mm_mutex);\
	*range = (struct huge_range){ base, size, found, huge_ranges };\
	huge_ranges = range;\
	pthread_mutex_unlock(&mm_mutex);\
	return found;\
}\

632a\
	int protecting = advice == MADV_DONTFORK;
638c\
		range_page_size = protecting ? remember_page_size(base, size) : forget_page_size(base, size);
640a\
	if (!range_page_size)\
		return -1;
715a\
	if (ret && protecting && range_page_size != page_size)\
		forget_page_size(base, size);
