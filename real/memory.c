#include "real/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include "real/cap.h"
#include "seam/backend.h"

/* Far from anything that the kernel or a sanitizer places. */
#define ARENA_START 0x300000000000ULL
#define ARENA_BYTES BIT(42)

static uint64_t arena_used;

bool arena_holds(uint64_t address)
{
	return address - ARENA_START < ARENA_BYTES;
}

/* NULL if there is no room. */
static void *reserve(size_t length, size_t alignment)
{
	uint64_t start = align_up(arena_used + PAGE_BYTES, alignment);

	if (!range_fits(start, length, ARENA_BYTES))
		return NULL;
	arena_used = align_up(start + length, alignment);
	return to_pointer(ARENA_START + start);
}

static int map_at(void *place, size_t length, int protection, int flags, int fd, off_t offset)
{
	int error = cap_charge(flags & MAP_ANONYMOUS ? length : 0);

	if (error || !place)
		return -ENOMEM;
	if (mmap(place, length, protection, flags & ~MAP_UNFILLED, fd, offset) != MAP_FAILED)
		return 0;
	cap_refund();
	return -errno;
}

int real_mmap(void **address, size_t length, int protection, int flags, int fd, off_t offset)
{
	if (!(flags & MAP_FIXED)) {
		*address = reserve(length, flags & MAP_HUGETLB ? HUGE_PAGE_BYTES : PAGE_BYTES);
		flags |= MAP_FIXED_NOREPLACE;
	}
	return map_at(*address, length, protection, flags, fd, offset);
}

int real_munmap(void *address, size_t length)
{
	return RAW(munmap(address, length));
}

int real_madvise(void *address, size_t length, int advice)
{
	return RAW(madvise(address, length, advice));
}

/*
 * A segment would outlive a killed process. So it is removed at once, and kept by an attachment of
 * our own; Linux lets a removed segment be attached again.
 */
int real_shmget(size_t size, int flags)
{
	int id = cap_charge(size) ?: RAW(shmget(IPC_PRIVATE, size, flags)), error;

	if (id < 0) {
		cap_refund();
		return id;
	}
	error = shmat(id, NULL, SHM_RDONLY) == MAP_FAILED ? -errno : 0;
	shmctl(id, IPC_RMID, NULL);
	return error ?: id;
}

int real_shmat(int id, void **address)
{
	struct shmid_ds status;

	if (shmctl(id, IPC_STAT, &status))
		return -errno;
	*address = shmat(id, reserve(status.shm_segsz, HUGE_PAGE_BYTES), 0);
	return *address == MAP_FAILED ? -errno : 0;
}

int real_shmdt(void *address)
{
	return RAW(shmdt(address));
}

int real_shmremove(int id)
{
	return RAW(shmctl(id, IPC_RMID, NULL));
}

void *real_allocate_pages(size_t size, size_t alignment, bool untouched)
{
	void *place = reserve(MAX(size, 1), alignment);

	(void)untouched;
	return map_at(place, MAX(size, 1), PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) ?
		       NULL :
		       place;
}

void real_free_pages(void *address, size_t size)
{
	munmap(address, MAX(size, 1));
}

int real_make_memfd(size_t size)
{
	int fd =
		cap_charge(size) ?: RAW(memfd_create("verbsfuzz", MFD_CLOEXEC | MFD_ALLOW_SEALING));
	int error;

	if (fd < 0)
		return fd;
	error = RAW(ftruncate(fd, (off_t)size)) ?: RAW(fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK));
	if (error)
		close(fd);
	return error ?: fd;
}
