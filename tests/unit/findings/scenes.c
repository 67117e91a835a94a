#include "tests/unit/findings/scenes.h"

#include <sys/mman.h>

void *map_pages(size_t count)
{
	void *address = NULL;

	seam_mmap(&address, count * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		  -1, 0);
	return address;
}

struct backend *editable_backend(void)
{
	static struct backend copy;

	copy = *seam.backend;
	seam.backend = &copy;
	return &copy;
}
