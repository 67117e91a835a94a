/* NVIDIA GPU memory, through the CUDA driver API. The library is loaded when it is first needed. */
#include <dlfcn.h>

#include "real/cap.h"
#include "real/memory.h"

/* From the API's reference */
#define CUDA_OUT_OF_MEMORY 2
#define CUDA_ATTRIBUTE_DMA_BUF_SUPPORTED 124
#define CUDA_HANDLE_DMA_BUF_FD 1

/* The driver packs smaller allocations together, off page boundaries, where none can export. */
#define GPU_PAGE_BYTES (2UL << 20)

static struct {
	int (*init)(unsigned int flags);
	int (*get_device)(int *device, int ordinal);
	int (*get_attribute)(int *value, int attribute, int device);
	int (*retain_context)(void **context, int device);
	int (*set_context)(void *context);
	int (*allocate)(uint64_t *address, size_t size);
	int (*get_handle)(void *handle, uint64_t address, size_t size, int type, uint64_t flags);
} cuda;

#define LOAD(member, name) (cuda.member = dlsym(library, name))

static bool start(int ordinal)
{
	void *library = dlopen("libcuda.so.1", RTLD_NOW), *context;
	int device, exports = 0;

	if (!library || !LOAD(init, "cuInit") || !LOAD(get_device, "cuDeviceGet") ||
	    !LOAD(get_attribute, "cuDeviceGetAttribute") ||
	    !LOAD(retain_context, "cuDevicePrimaryCtxRetain") ||
	    !LOAD(set_context, "cuCtxSetCurrent") || !LOAD(allocate, "cuMemAlloc_v2") ||
	    !LOAD(get_handle, "cuMemGetHandleForAddressRange"))
		return false;
	return !cuda.init(0) && !cuda.get_device(&device, ordinal) &&
	       !cuda.get_attribute(&exports, CUDA_ATTRIBUTE_DMA_BUF_SUPPORTED, device) && exports &&
	       !cuda.retain_context(&context, device) && !cuda.set_context(context);
}

/* The allocation lasts until the process ends. */
int cuda_export(int ordinal, size_t size)
{
	static bool started;
	uint64_t address;
	int fd = -1, result;

	started = started || (ordinal >= 0 && start(ordinal));
	if (!started)
		return -ENODEV;
	if (!size)
		return -EINVAL;
	if (cap_charge(MAX(size, align_up(size, GPU_PAGE_BYTES))))
		return -ENOMEM;
	result = cuda.allocate(&address, align_up(size, GPU_PAGE_BYTES));
	result = result ?:
			  cuda.get_handle(&fd, address, align_up(size, PAGE_BYTES),
					  CUDA_HANDLE_DMA_BUF_FD, 0);
	return !result ? fd : result == CUDA_OUT_OF_MEMORY ? -ENOMEM : -EIO;
}
