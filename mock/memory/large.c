#include "mock/memory/large.h"

#include <sys/mman.h>

struct piece {
	char *view;
	size_t size;
	struct piece *earlier;
};

static PROGRAM_STATE struct piece *newest;
static PROGRAM_STATE uint64_t allocated;

char *large_allocate(uint64_t size)
{
	char *view = range_fits(allocated, size, LARGE_BYTES) ?
			     mmap(NULL, size, PROT_READ | PROT_WRITE,
				  MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) :
			     MAP_FAILED;
	struct piece *piece;

	if (view == MAP_FAILED)
		return NULL;
	piece = POOL_NEW(struct piece);
	*piece = (struct piece){ view, size, newest };
	newest = piece;
	allocated += size;
	return view;
}

/* With an old size of 0, mremap() maps the same pages a second time. */
int large_show(char *view, size_t length, void *address)
{
	return mremap(view, 0, length, MREMAP_MAYMOVE | MREMAP_FIXED, address) == MAP_FAILED ?
		       too_large(-ENOMEM) :
		       0;
}

void large_hide(void *address, size_t length)
{
	(void)mmap(address, length, PROT_NONE,
		   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

bool large_in_use(void)
{
	return newest;
}

void large_reset(void)
{
	for (; newest; newest = newest->earlier)
		munmap(newest->view, newest->size);
}
