#include "mock/memory/pin.h"

#include <string.h>

#include "abi/tables.h"
#include "base/sanitizer.h"

/* On-demand paging needs a table entry for each page. */
#define MAX_ON_DEMAND_BYTES BIT(40)

bool access_is_writable(unsigned int access)
{
	return access & (IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_REMOTE_WRITE |
			 IB_UVERBS_ACCESS_REMOTE_ATOMIC | IB_UVERBS_ACCESS_MW_BIND);
}

static uint64_t page_count(uint64_t start, uint64_t length)
{
	return (align_up(start + length, PAGE_BYTES) - align_down(start, PAGE_BYTES)) / PAGE_BYTES;
}

static bool wraps(uint64_t start, uint64_t length)
{
	return start + length < start || align_up(start + length, PAGE_BYTES) < start + length;
}

static struct pin *new_pin(uint64_t start, uint64_t length, bool writable)
{
	struct pin *pin = POOL_NEW(struct pin);

	pin->start = start;
	pin->length = length;
	pin->writable = writable;
	return pin;
}

/* Nothing but a limit depends on the count. */
static uint64_t pages_to_lock(const struct process *process, uint64_t address, uint64_t length,
			      const void *sharer)
{
	if (!kernel.settings->given[SETTING_LOCKED_PAGES])
		return 0;
	for_each_listed(pin, struct pin, &process->pins)
		if (sharer && pin->sharer == sharer &&
		    pin->start / PAGE_BYTES == address / PAGE_BYTES)
			return 0;
	return page_count(address, length);
}

/* ib_umem_get() */
static int pin_pages(struct pin **result, uint64_t address, uint64_t length, unsigned int access,
		     const void *sharer)
{
	uint64_t pages = page_count(address, length),
		 cost = pages_to_lock(caller, address, length, sharer);
	char *view = NULL;
	struct pin *pin;

	if (kernel_since(7, 2) && configured(SETTING_CC_BOUNCE))
		return -EOPNOTSUPP;
	if (wraps(address, length))
		return -EINVAL;
	if (!configured(SETTING_LOCKED_PAGES))
		return -EPERM;
	if (!pages || pages > UINT32_MAX)
		return -EINVAL;
	/* With no limit given the process has CAP_IPC_LOCK. */
	if (caller->locked_pages + cost > configured(SETTING_LOCKED_PAGES))
		return -ENOMEM;
	if (!caller->memory->accessible(address, length, access_is_writable(access), true))
		return -EFAULT;
	if (caller->memory->lasting_view && caller->memory->lasting_view(address, length, &view))
		return -ENOMEM;

	caller->locked_pages += cost;
	pin = new_pin(address, length, access_is_writable(access));
	pin->view = view;
	pin->sharer = sharer;
	pin->owner = caller;
	list_add(&caller->pins, &pin->node);
	*result = pin;
	return 0;
}

int pin_memory(struct pin **result, uint64_t address, uint64_t length, unsigned int access)
{
	return pin_pages(result, address, length, access, NULL);
}

int pin_shared_page(struct pin **result, uint64_t address, uint64_t length, const void *sharer)
{
	return pin_pages(result, address, length, 0, sharer);
}

/* ib_umem_odp_get() and ib_umem_odp_alloc_implicit() */
int pin_on_demand(struct pin **result, uint64_t address, uint64_t length, unsigned int access)
{
	bool implicit = !address && length == UINT64_MAX;

	if (implicit && access & IB_UVERBS_ACCESS_HUGETLB)
		return -EINVAL;
	if (!implicit && wraps(address, length))
		return -EOVERFLOW;
	if (!implicit && !page_count(address, length))
		return -EINVAL;
	if (!implicit && length > MAX_ON_DEMAND_BYTES)
		return -ENOMEM;
	/* ib_umem_odp_map_dma_and_lock(). Here a page that is mapped is also present. */
	if (access & IB_UVERBS_ACCESS_HUGETLB &&
	    page_size_in(caller, address, length) == PAGE_BYTES)
		return -EINVAL;
	*result = new_pin(address, length, access_is_writable(access));
	(*result)->on_demand = true;
	(*result)->owner = caller;
	return 0;
}

struct pin *pin_buffer(struct buffer *buffer, uint64_t offset, uint64_t length)
{
	struct pin *pin = new_pin(offset, length, true);

	pin->buffer = buffer_get(buffer);
	return pin;
}

/* ib_umem_dmabuf_get() and ib_umem_dmabuf_get_pinned() */
int pin_dmabuf(struct pin **result, int fd, uint64_t offset, uint64_t length, unsigned int access,
	       bool movable)
{
	struct dmabuf *dmabuf;
	int error;

	if (offset + length < offset)
		return -EINVAL;
	error = dmabuf_lookup(fd, &dmabuf);
	if (error)
		return error;
	if (offset + length > dmabuf->buffer->size || !page_count(offset, length))
		return -EINVAL;
	if (!movable && dmabuf->pin_refusal)
		return dmabuf->pin_refusal;
	if (dmabuf->revoked && *dmabuf->revoked)
		return -ENODEV;
	*result = pin_buffer(dmabuf->buffer, offset, length);
	(*result)->writable = access_is_writable(access);
	(*result)->dmabuf = dmabuf;
	file_get(&dmabuf->file);
	return 0;
}

/* ib_umem_get_attr_or_va() */
int pin_queue(struct pin **result, const struct uverbs_request *request, enum field attribute,
	      uint64_t address, uint64_t length, unsigned int access)
{
	struct ib_uverbs_buffer_desc buffer;

	if (!request_has(request, attribute))
		return pin_memory(result, address, length, access);
	request_read(request, attribute, &buffer, sizeof(buffer));
	if (buffer.flags || buffer.type > IB_UVERBS_BUFFER_TYPE_VA || buffer.length < length)
		return -EINVAL;
	if (buffer.type == IB_UVERBS_BUFFER_TYPE_VA)
		return pin_memory(result, buffer.addr, buffer.length, access);
	return pin_dmabuf(result, buffer.fd, buffer.addr, buffer.length, access, false);
}

void pin_release(struct pin *pin)
{
	if (!pin)
		return;
	buffer_put(pin->buffer);
	if (pin->dmabuf)
		file_put(&pin->dmabuf->file);
	if (!pin->node.link)
		return;
	list_remove(&pin->node);
	pin->owner->locked_pages -= pages_to_lock(pin->owner, pin->start, pin->length, pin->sharer);
}

/* The end of a heap block's last page is poisoned, but a device sees whole pages. */
UNCHECKED __attribute__((no_builtin("memcpy"))) static void *
copy_bytes(char *restrict to, const char *restrict from, size_t length)
{
	for (size_t i = 0; i < length; i++)
		to[i] = from[i];
	mark_initialised(to, length);
	return to;
}

bool pin_reaches(const struct pin *pin, uint64_t offset, uint64_t length, bool writing)
{
	if (!range_fits(offset, length, pin->length) ||
	    (pin->dmabuf && pin->dmabuf->revoked && *pin->dmabuf->revoked))
		return false;
	return !pin->on_demand ||
	       pin->owner->memory->pageable(pin->owner, pin->start + offset, length, writing);
}

/* Where a byte of the pin lies now. Shortens @length to what lies with it. */
static char *locate(const struct pin *pin, uint64_t offset, size_t *length)
{
	uint64_t at = pin->start + offset;
	char *kept = pin->kept ? pin->kept[at / PAGE_BYTES - pin->start / PAGE_BYTES] : NULL;

	if (pin->buffer)
		return pin->buffer->data + at;
	if (pin->view)
		return pin->view + offset;
	*length = MIN(*length, PAGE_BYTES - at % PAGE_BYTES);
	return kept ? kept + at % PAGE_BYTES : to_pointer(at);
}

const struct lost_pages *pin_lost_in(const struct pin *pin, uint64_t offset, uint64_t length)
{
	const struct lost_pages *lost = pin->lost;

	while (lost &&
	       (lost->end <= pin->start + offset || lost->start >= pin->start + offset + length))
		lost = lost->next;
	return lost;
}

/* False if the memory is this process's own. What is lost reads as zeros, and takes no writes. */
static bool copy_elsewhere(const struct pin *pin, uint64_t offset, void *data, size_t length,
			   bool writing)
{
	if (!pin->owner || !pin->owner->memory->copy)
		return false;
	if ((pin_lost_in(pin, offset, length) ||
	     !pin->owner->memory->copy(pin->owner, pin->start + offset, data, length, writing)) &&
	    !writing)
		memset(data, 0, length);
	return true;
}

void pin_read(const struct pin *pin, uint64_t offset, void *to, size_t length)
{
	if (copy_elsewhere(pin, offset, to, length, false))
		return;
	for (size_t done = 0, piece; (piece = length - done); done += piece) {
		const char *place = locate(pin, offset + done, &piece);

		copy_bytes((char *)to + done, place, piece);
	}
}

void pin_write(const struct pin *pin, uint64_t offset, const void *from, size_t length)
{
	if (copy_elsewhere(pin, offset, (void *)from, length, true))
		return;
	for (size_t done = 0, piece; (piece = length - done); done += piece) {
		char *place = locate(pin, offset + done, &piece);

		copy_bytes(place, (const char *)from + done, piece);
	}
}

void pins_keep_pages(uint64_t address, uint64_t length)
{
	char **copies = NULL; /* pins of one page go on sharing it */

	for_each_listed(pin, struct pin, &caller->pins) {
		uint64_t first = align_down(pin->start, PAGE_BYTES);
		uint64_t end = MIN(address + length, pin->start + pin->length);

		for (uint64_t at = MAX(address, first); at < end && !pin->view; at += PAGE_BYTES) {
			char **copy, **kept;

			if (!copies)
				copies = pool_allocate(length / PAGE_BYTES * sizeof(*copies));
			if (!pin->kept)
				pin->kept = pool_allocate(page_count(pin->start, pin->length) *
							  sizeof(*pin->kept));
			copy = &copies[(at - address) / PAGE_BYTES];
			kept = &pin->kept[(at - first) / PAGE_BYTES];
			if (*kept)
				continue;
			*copy = *copy ?:
					copy_bytes(pool_allocate(PAGE_BYTES), to_pointer(at),
						   PAGE_BYTES);
			*kept = *copy;
		}
	}
}
