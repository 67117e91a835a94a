/* Mapping a device's memory, and the calls that take pages from the program. */
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include "exec/client/gate.h"

static struct range pages_at(const void *address, size_t length)
{
	return (struct range){ (uintptr_t)address, align_up(length, PAGE_BYTES) };
}

static void before_unmapping(const void *address, size_t length)
{
	if ((uintptr_t)address % PAGE_BYTES || gate_is_passed)
		return;
	pins_find_mapping(MAPPING_SPECIAL, pages_at(address, length), true);
	release_tell(RELEASE_UNMAP, pages_at(address, length), pins_count());
}

INTERPOSE(int, munmap, void *address, size_t length)
{
	before_unmapping(address, length);
	return NEXT(munmap)(address, length);
}

bool lends_huge_pages(void)
{
	return board && board->settings.given[SETTING_HUGE_PAGES] &&
	       board->settings.value[SETTING_HUGE_PAGES];
}

typedef void *map_function(void *address, size_t length, int protection, int flags, int fd,
			   off_t offset);

static void *map_device(map_function *map, void *address, size_t length, int protection, int flags,
			struct fake_file file, off_t offset)
{
	struct exchange *exchange =
		FILE_CALL(MAP, file, .values = { length, protection, flags & ~MAP_FIXED, offset });

	offset = with_errno(link_call(exchange));
	if (offset < 0)
		return MAP_FAILED;
	address = map(address, length, protection, flags, exchange->passed, offset);
	RAW(close, exchange->passed);
	if (address != MAP_FAILED && exchange->reply.special)
		pins_add_mapping(MAPPING_SPECIAL, pages_at(address, length));
	return address;
}

static void *map_by(map_function *map, void *address, size_t length, int protection, int flags,
		    int fd, off_t offset)
{
	struct fake_file file = flags & MAP_ANONYMOUS ? (struct fake_file){} : fake_file(fd);
	void *mapped;

	if (flags & MAP_FIXED)
		before_unmapping(address, length);
	if (file.inode)
		return map_device(map, address, length, protection, flags, file, offset);
	mapped = map(address, length, protection, flags, fd, offset);
	if (mapped == MAP_FAILED && errno == EBADF)
		closed_report(fd, 0);
	if (mapped == MAP_FAILED && flags & MAP_HUGETLB && gate_is_open() && lends_huge_pages())
		mapped = map(address, align_up(length, HUGE_PAGE_BYTES), protection,
			     flags & ~MAP_HUGETLB, fd, offset);
	return mapped;
}

INTERPOSE(void *, mmap, void *address, size_t length, int protection, int flags, int fd,
	  off_t offset)
{
	return map_by(NEXT(mmap), address, length, protection, flags, fd, offset);
}
ALIAS(mmap64, mmap);

/* Shared memory keeps its pages, so only looking tells. */
static void after_advice(void *address, size_t length, int advice, uint64_t count)
{
	if (advice == MADV_DONTNEED || advice == MADV_REMOVE)
		release_check(pages_at(address, length), count);
}

INTERPOSE(int, madvise, void *address, size_t length, int advice)
{
	uint64_t count = pins_count();
	int result = NEXT(madvise)(address, length, advice);

	after_advice(address, length, advice, count);
	return result;
}

static void after_remapping(struct range old, struct range new, uint64_t count)
{
	if (to_pointer(new.start) == MAP_FAILED)
		return;
	if (new.start != old.start) {
		release_tell(RELEASE_DROP, old, count);
		release_tell(RELEASE_DROP, new, count);
	} else if (new.length < old.length) {
		release_tell(RELEASE_DROP,
			     (struct range){ old.start + new.length, old.length - new.length },
			     count);
	}
}

INTERPOSE(void *, mremap, void *address, size_t length, size_t new_length, int flags, ...)
{
	uint64_t count = pins_count();
	va_list arguments;
	void *moved;

	va_start(arguments, flags);
	moved = NEXT(mremap)(address, length, new_length, flags, va_arg(arguments, void *));
	va_end(arguments);
	after_remapping(pages_at(address, length), pages_at(moved, new_length), count);
	return moved;
}

static void after_break(uintptr_t old, uint64_t count)
{
	uintptr_t top = pins_any() ? align_up(RAW(brk, 0), PAGE_BYTES) : old;

	if (top < old)
		release_tell(RELEASE_DROP, pages_at(to_pointer(top), old - top), count);
}

INTERPOSE(int, brk, void *top)
{
	uintptr_t old = RAW(brk, 0);
	uint64_t count = pins_count();
	int result = NEXT(brk)(top);

	after_break(old, count);
	return result;
}

INTERPOSE(void *, sbrk, intptr_t change)
{
	uint64_t count = pins_count();
	void *old = NEXT(sbrk)(change);

	if (change < 0 && old != MAP_FAILED)
		after_break((uintptr_t)old, count);
	return old;
}

INTERPOSE(int, shmget, key_t key, size_t size, int flags)
{
	int id = NEXT(shmget)(key, size, flags);

	return id < 0 && flags & SHM_HUGETLB && gate_is_open() && lends_huge_pages() ?
		       NEXT(shmget)(key, size, flags & ~SHM_HUGETLB) :
		       id;
}

static void after_attaching(int id, void *address, uint64_t count)
{
	struct shmid_ds segment = {};

	if (address == MAP_FAILED || RAW(shmctl, id, IPC_STAT, &segment) || !gate_is_open())
		return;
	pins_add_mapping(MAPPING_SEGMENT, pages_at(address, segment.shm_segsz));
	release_tell(RELEASE_DROP, pages_at(address, segment.shm_segsz), count);
}

INTERPOSE(void *, shmat, int id, const void *wanted, int flags)
{
	uint64_t count = pins_count();
	void *address = NEXT(shmat)(id, wanted, flags);

	after_attaching(id, address, count);
	return address;
}

static void before_detaching(const void *address)
{
	struct range segment = pins_find_mapping(MAPPING_SEGMENT, pages_at(address, 1), true);

	if (segment.start == (uintptr_t)address)
		release_tell(RELEASE_DROP, segment, pins_count());
}

INTERPOSE(int, shmdt, const void *address)
{
	before_detaching(address);
	return NEXT(shmdt)(address);
}

static long system_call(long number, long a, long b, long c, long d, long e, long f)
{
	long result = raw_syscall(number, a, b, c, d, e, f);

	return (unsigned long)result > -PAGE_BYTES ? with_errno(result) : result;
}

static void *map_directly(void *address, size_t length, int protection, int flags, int fd,
			  off_t offset)
{
	return (void *)system_call(SYS_mmap, (long)address, (long)length, protection, flags, fd,
				   offset);
}

/* A program that patches mmap() to watch its memory, as UCX does, gets to the kernel this way. */
INTERPOSE(long, syscall, long number, long a, long b, long c, long d, long e, long f)
{
	uintptr_t top = number == SYS_brk ? RAW(brk, 0) : 0;
	uint64_t count = pins_count();
	long result;

	if (number == SYS_munmap || number == SYS_userfaultfd)
		release_is_watched = true;
	if (number == SYS_mmap)
		return (long)map_by(map_directly, (void *)a, b, (int)c, (int)d, (int)e, f);
	if (number == SYS_close)
		return descriptors_close((int)a, __builtin_return_address(0));
	if (number == SYS_close_range)
		return descriptors_close_range(a, b, (int)c);
	if (number == SYS_munmap)
		before_unmapping((void *)a, b);
	if (number == SYS_shmdt)
		before_detaching((void *)a);
	result = system_call(number, a, b, c, d, e, f);
	if (number == SYS_madvise)
		after_advice((void *)a, b, (int)c, count);
	if (number == SYS_mremap)
		after_remapping(pages_at((void *)a, b), pages_at((void *)result, c), count);
	if (number == SYS_shmat)
		after_attaching((int)a, (void *)result, count);
	if (number == SYS_brk)
		after_break(top, count);
	return result;
}
