#include "exec/address_space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "mock/files/file.h"

#define MAX_BUFFER_BYTES BIT(36)

struct view {
	uintptr_t start, end;
	size_t mapped; /* bytes that have not been unmapped */
	bool special;
	struct buffer *buffer;
	struct file *file;
	struct view *next;
};

static struct view *_Atomic views;

static void release_buffer(struct buffer *buffer)
{
	munmap(buffer->data, buffer->size);
}

static struct buffer *real_buffer(uint64_t size, int flags, int fd, uint64_t offset)
{
	size_t whole = MAX(align_up(size, PAGE_BYTES), PAGE_BYTES);
	char *data = size > MAX_BUFFER_BYTES ? MAP_FAILED :
					       mmap(NULL, whole, PROT_READ | PROT_WRITE,
						    MAP_SHARED | flags, fd, (off_t)offset);
	struct buffer *buffer;

	if (data == MAP_FAILED)
		return NULL;
	buffer = POOL_NEW(struct buffer);
	*buffer = (struct buffer){ 1, whole, data, .release = release_buffer };
	return buffer;
}

static struct buffer *new_buffer(uint64_t size, bool untouched)
{
	(void)untouched;
	return real_buffer(size, MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* check_memfd_seals() */
struct buffer *address_space_share(int fd, uint64_t offset, uint64_t size)
{
	struct stat status;

	if ((fcntl(fd, F_GET_SEALS) & (F_SEAL_SHRINK | F_SEAL_WRITE)) != F_SEAL_SHRINK ||
	    fstat(fd, &status) || !range_fits(offset, size, status.st_size))
		return NULL;
	return real_buffer(size, 0, fd, offset);
}

static int map_buffer(void **address, const struct map_request *request, struct file *file)
{
	struct view *view;

	if (!range_fits(request->buffer_offset, request->length, request->buffer->size))
		return -EINVAL;
	/* With an old size of 0, this maps the same pages a second time. */
	*address = mremap(request->buffer->data + request->buffer_offset, 0, request->length,
			  MREMAP_MAYMOVE);
	if (*address == MAP_FAILED)
		return -ENOMEM;
	if (!request->writable)
		mprotect(*address, request->length, PROT_READ);
	view = POOL_NEW(struct view);
	*view = (struct view){ (uintptr_t)*address,
			       (uintptr_t)*address + request->length,
			       request->length,
			       request->special,
			       buffer_get(request->buffer),
			       file_get(file),
			       views };
	views = view;
	return 0;
}

bool address_space_in_use(void)
{
	return views;
}

static size_t overlap(const struct view *view, uintptr_t start, size_t length)
{
	uintptr_t low = MAX(start, view->start), high = MIN(start + length, view->end);

	return low < high ? high - low : 0;
}

void address_space_forget(uintptr_t start, size_t length)
{
	struct view *kept = NULL;

	for (struct view *view = views, *next; view; view = next) {
		next = view->next;
		view->mapped -= MIN(view->mapped, overlap(view, start, length));
		if (view->mapped) {
			view->next = kept;
			kept = view;
			continue;
		}
		buffer_put(view->buffer);
		file_put(view->file);
	}
	views = kept;
}

/* Populating a range is refused just where get_user_pages() would refuse. It came in Linux 5.14. */
static bool accessible(uint64_t address, uint64_t length, bool writing, bool pinning)
{
	void *start = to_pointer(align_down(address, PAGE_BYTES));

	for (const struct view *view = views; view && pinning; view = view->next)
		if (view->special && overlap(view, address, length))
			return false;
	length += address % PAGE_BYTES;
	if (madvise(NULL, 0, MADV_POPULATE_READ))
		return !msync(start, length, MS_ASYNC);
	return !madvise(start, length, writing ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
}

static bool pageable(uint64_t address, uint64_t length, bool writing)
{
	return accessible(address, length, writing, true);
}

/* The rest of the program's memory never comes through the gate. */
const struct address_space real_address_space = {
	.new_buffer = new_buffer,
	.map_buffer = map_buffer,
	.accessible = accessible,
	.pageable = pageable,
};
