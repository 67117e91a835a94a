/* The ledgers of the heap and of mappings. */
#include "tests/unit/findings/scenes.h"

SCENE(heap_leak)
{
	void *block = seam_allocate(10, 0, 0);

	if (!wrong)
		seam_free(block, 0);
}

SCENE(double_free)
{
	void *block = seam_allocate(10, 0, 0);

	seam_free(block, 0);
	seam_free(wrong ? block : NULL, 0);
}

SCENE(wrong_allocator)
{
	seam_free(seam_allocate(10, 0, ALLOCATE_FOR_CALLBACK), wrong ? 0 : ALLOCATE_FOR_CALLBACK);
}

SCENE(inner_free)
{
	seam_free((char *)seam_allocate(PAGE_BYTES, PAGE_BYTES, 0) + wrong, 0);
}

SCENE(mapping_leak)
{
	void *address = map_pages(1);

	if (!wrong)
		seam_munmap(address, PAGE_BYTES);
}

SCENE(double_unmap)
{
	void *address = map_pages(1);

	for (int i = 0; i <= wrong; i++)
		seam_munmap(address, PAGE_BYTES);
}

SCENE(short_unmap)
{
	seam_munmap(map_pages(2), wrong ? PAGE_BYTES : PAGE_BYTES + 1);
}

SCENE(offset_unmap)
{
	seam_munmap((char *)map_pages(2) + wrong * PAGE_BYTES, 2 * PAGE_BYTES);
}

SCENE(segment_leak)
{
	int id = seam_shmget(PAGE_BYTES, 0600);

	if (!wrong)
		seam_shmremove(id);
}

const struct scene memory_scenes[] = {
	{ FINDING_HEAP_LEAK, heap_leak, "scene()", "teardown" },
	{ FINDING_HEAP_ERROR_LEAK, heap_leak, "scene() -> EIO", "teardown" },
	{ FINDING_DOUBLE_FREE, double_free, "scene()", "scene" },
	{ FINDING_WRONG_ALLOCATOR, wrong_allocator, "scene()", "scene" },
	{ FINDING_WRONG_FREE, inner_free, "scene()", "scene" },
	{ FINDING_MAPPING_LEAK, mapping_leak, "scene()", "teardown" },
	{ FINDING_MAPPING_ERROR_LEAK, mapping_leak, "scene() -> EIO", "teardown" },
	{ FINDING_DOUBLE_UNMAP, double_unmap, "scene()", "scene" },
	{ FINDING_WRONG_UNMAP_LENGTH, short_unmap, "scene()", "scene" },
	{ FINDING_WRONG_UNMAP_ADDRESS, offset_unmap, "scene()", "scene" },
	{ FINDING_SEGMENT_LEAK, segment_leak, "scene()", "teardown" },
	{},
};
