#include "real/cap.h"

#include <errno.h>

#include <libdrm/amdgpu_drm.h>
#include <libdrm/drm.h>
#include <libdrm/i915_drm.h>
#include <libdrm/radeon_drm.h>
#include <linux/dma-heap.h>
#include <rdma/ib_user_ioctl_verbs.h>

#include "real/memory.h"
#include "real/real.h"

/* No kernel accepts a range that ends past this, so its own refusal can be had safely. */
#define ADDRESS_SPACE_BYTES BIT(56)
/* What the kernel may allocate for each entry of a queue, and for each on-demand page */
#define WORK_ENTRY_BYTES 1024
#define COMPLETION_BYTES 128
#define ON_DEMAND_BYTES 16

static uint64_t left, latest;

void cap_set(uint64_t bytes)
{
	left = bytes;
}

int cap_charge(uint64_t bytes)
{
	latest = bytes <= left ? bytes : 0;
	left -= latest;
	return latest == bytes ? 0 :
				 real_decline(-ENOMEM, "it needs more memory than the cap allows");
}

void cap_refund(void)
{
	left += latest;
	latest = 0;
}

/* The program's own memory is paid for, and pinning stops at the gap that follows it. */
static uint64_t registration_cost(const struct uverbs_request *request)
{
	uint64_t address = request_get(request, FIELD_ADDRESS),
		 length = request_get(request, FIELD_LENGTH);

	if (!request_has(request, FIELD_ADDRESS) ||
	    !range_fits(address, length, ADDRESS_SPACE_BYTES))
		return 0;
	if (request_get(request, FIELD_ACCESS) & IB_UVERBS_ACCESS_ON_DEMAND)
		return length / PAGE_BYTES * ON_DEMAND_BYTES;
	return arena_holds(address) ? 0 : length;
}

int cap_charge_request(const struct uverbs_request *request)
{
	struct ib_uverbs_qp_cap capacity;

	switch (request->command && !request->error ? request->command->verb : VERB_COUNT) {
	case VERB_REG_MR:
	case VERB_REREG_MR:
	case VERB_REG_UMEM:
		return cap_charge(registration_cost(request));
	case VERB_CREATE_CQ:
		return cap_charge(request_get(request, FIELD_ENTRIES) * COMPLETION_BYTES);
	case VERB_CREATE_QP:
		request_read(request, FIELD_CAPACITY, &capacity, sizeof(capacity));
		return cap_charge(((uint64_t)capacity.max_send_wr + capacity.max_recv_wr) *
				  WORK_ENTRY_BYTES);
	default:
		return cap_charge(0);
	}
}

static uint64_t dumb_buffer_cost(const struct drm_mode_create_dumb *args)
{
	uint64_t bytes;

	return __builtin_mul_overflow((uint64_t)args->width * args->height, (args->bpp + 7ULL) / 8,
				      &bytes) ?
		       UINT64_MAX :
		       bytes;
}

int cap_charge_ioctl(unsigned long number, const void *argument)
{
	switch (number) {
	case DMA_HEAP_IOCTL_ALLOC:
		return cap_charge(((const struct dma_heap_allocation_data *)argument)->len);
	case DRM_IOCTL_MODE_CREATE_DUMB:
		return cap_charge(dumb_buffer_cost(argument));
	case DRM_IOCTL_AMDGPU_GEM_CREATE:
		return cap_charge(((const struct drm_amdgpu_gem_create_in *)argument)->bo_size);
	case DRM_IOCTL_I915_GEM_CREATE:
		return cap_charge(((const struct drm_i915_gem_create *)argument)->size);
	case DRM_IOCTL_RADEON_GEM_CREATE:
		return cap_charge(((const struct drm_radeon_gem_create *)argument)->size);
	default:
		return cap_charge(0);
	}
}
