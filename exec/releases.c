/* The program's memory: mapping a device's, and giving back its own while a device can reach it. */
#include <malloc.h>
#include <sanitizer/allocator_interface.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>

#include "exec/address_space.h"
#include "exec/gate.h"
#include "mock/memory/pin.h"
#include "seam/ledgers/ledgers.h"

#pragma weak __sanitizer_install_malloc_and_free_hooks
#pragma weak __sanitizer_get_allocated_size
#pragma weak __sanitizer_get_ownership

static bool hooked;

static int assert_unpinned(uintptr_t start, size_t length, enum finding_kind kind)
{
	const struct kernel_object *object = pages_pinner((struct range){ start, length });
	uintptr_t first = align_up(start, PAGE_BYTES), end = align_down(start + length, PAGE_BYTES);

	/* A child has a copy of its parent's memory, which no device reaches. */
	if (!object || object->made.process != current->process->id)
		return 0;
	finding_assert(&(struct finding){ kind, .made = &object->made },
		       "%zu bytes are given back while the device can reach them through a live %s",
		       length, object_type_name(object->type));
	if (first < end && caller->memory->accessible(first, end - first, false, false))
		pins_keep_pages(first, end - first);
	return 0;
}

static void check_block(const void *block, size_t size)
{
	if (size && gate_is_open())
		(void)GATED(
			assert_unpinned((uintptr_t)block, size, FINDING_FREED_WHILE_REGISTERED));
}

INTERPOSE(void, free, void *block)
{
	static __thread bool looking __attribute__((tls_model("initial-exec")));
	static void (*next)(void *);

	/* dlsym() itself may free. */
	if (!next && !looking) {
		looking = true;
		next = dlsym(RTLD_NEXT, "free");
	}
	if (block && !hooked && pages_any_pinned())
		check_block(block, malloc_usable_size(block));
	if (next)
		next(block);
}

/* Whether it moves is up to the allocator, and then the old block is gone. */
INTERPOSE(void *, realloc, void *block, size_t size)
{
	size_t old_size = block && !hooked && pages_any_pinned() ? malloc_usable_size(block) : 0;
	void *moved = NEXT(realloc)(block, size);

	if (moved && moved != block)
		check_block(block, old_size); // NOLINT(clang-analyzer-unix.Malloc)
	return moved;
}

static void on_allocation(const volatile void *block, size_t size)
{
	(void)block, (void)size;
}

static void on_release(const volatile void *block)
{
	if (pages_any_pinned() && __sanitizer_get_ownership(block))
		check_block((const void *)block, __sanitizer_get_allocated_size(block));
}

/* A sanitizer has a free() of its own, which may come before ours. */
void releases_watch(void)
{
	hooked = __sanitizer_install_malloc_and_free_hooks &&
		 __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
}

static int forget_mapping(uintptr_t start, size_t length)
{
	length = align_up(length, PAGE_BYTES);
	address_space_forget(start, length);
	return assert_unpinned(start, length, FINDING_UNMAPPED_WHILE_REGISTERED);
}

static void check_mapping(void *address, size_t length)
{
	if (!((uintptr_t)address % PAGE_BYTES) && (pages_any_pinned() || address_space_in_use()) &&
	    gate_is_open())
		(void)GATED(forget_mapping((uintptr_t)address, length));
}

INTERPOSE(int, munmap, void *address, size_t length)
{
	check_mapping(address, length);
	return NEXT(munmap)(address, length);
}

bool lends_huge_pages(void)
{
	return board && board->settings.given[SETTING_HUGE_PAGES] &&
	       board->settings.value[SETTING_HUGE_PAGES];
}

static void *map_device(void *address, size_t length, int protection, int flags, int fd,
			off_t offset)
{
	return GATED(fault_point(FAULT_MMAP, NULL) ?:
			     seam.backend->mmap(&address, length, protection, flags, fd, offset)) ?
		       MAP_FAILED :
		       address;
}

INTERPOSE(void *, mmap, void *address, size_t length, int protection, int flags, int fd,
	  off_t offset)
{
	void *mapped;

	if (flags & MAP_FIXED)
		check_mapping(address, length);
	if (!(flags & MAP_ANONYMOUS) && descriptor_is_fake(fd))
		return map_device(address, length, protection, flags, fd, offset);
	mapped = NEXT(mmap)(address, length, protection, flags, fd, offset);
	if (mapped == MAP_FAILED && flags & MAP_HUGETLB && gate_is_open() && lends_huge_pages())
		mapped = NEXT(mmap)(address, align_up(length, HUGE_PAGE_BYTES), protection,
				    flags & ~MAP_HUGETLB, fd, offset);
	return mapped;
}
ALIAS(mmap64, mmap);

/* A program that patches mmap() to watch its memory, as UCX does, gets to the kernel this way. */
INTERPOSE(long, syscall, long number, long a, long b, long c, long d, long e, long f)
{
	if (number == SYS_munmap || (number == SYS_mmap && d & MAP_FIXED))
		check_mapping((void *)a, b);
	if (number == SYS_mmap && !(d & MAP_ANONYMOUS) && descriptor_is_fake((int)e))
		return (long)map_device((void *)a, b, (int)c, (int)d, (int)e, f);
	return NEXT(syscall)(number, a, b, c, d, e, f);
}

INTERPOSE(int, shmget, key_t key, size_t size, int flags)
{
	int id = NEXT(shmget)(key, size, flags);

	return id < 0 && flags & SHM_HUGETLB && gate_is_open() && lends_huge_pages() ?
		       NEXT(shmget)(key, size, flags & ~SHM_HUGETLB) :
		       id;
}
