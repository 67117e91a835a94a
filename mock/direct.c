/* The fake kernel for a process whose whole address space is fake. */
#include "mock/backend.h"
#include "mock/memory/memory.h"
#include "mock/memory/shm.h"
#include "mock/mock.h"

static void begin(const struct settings *settings)
{
	mock_begin(settings, &fake_address_space, 0);
	memory_begin();
}

const struct backend mock_backend = {
	MOCK_KERNEL,
	.begin = begin,
	.end = memory_reset,
	.save = memory_save,
	.munmap = memory_unmap,
	.madvise = memory_advise,
	.is_io = memory_is_io,
	.shmget = shm_get,
	.shmat = shm_attach,
	.shmdt = shm_detach,
	.shmremove = shm_remove,
	.allocate_pages = memory_allocate_heap,
	.free_pages = memory_free_heap,
};
