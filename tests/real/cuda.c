/*
 * A stand-in for libcuda.so.1. It refuses calls that come out of order or off page boundaries, as
 * the driver does, and exports a memfd. On GPU 1 an export of more than a page never returns, and
 * on GPU 4 it fails. GPU 2 cannot export, and GPU 3 has no memory.
 */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define REFUSED 1
#define OUT_OF_MEMORY 2

static int stage, gpu;
static size_t allocated;

static int at_stage(int expected)
{
	return stage++ == expected ? 0 : REFUSED;
}

int cuGetErrorName(int code, const char **name)
{
	*name = code == OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : "CUDA_ERROR_INVALID_VALUE";
	return 0;
}

int cuInit(unsigned int flags)
{
	return flags ? REFUSED : at_stage(0);
}

int cuDeviceGet(int *device, int ordinal)
{
	*device = gpu = ordinal;
	return at_stage(1);
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
	*value = attribute == 124 && device != 2;
	return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
	*context = &stage;
	return at_stage(2);
}

int cuCtxSetCurrent(void *context)
{
	return context == &stage ? at_stage(3) : REFUSED;
}

int cuMemAlloc_v2(uint64_t *address, size_t size)
{
	if (gpu == 3)
		return OUT_OF_MEMORY;
	*address = 1ULL << 40;
	allocated = size;
	return stage == 4 && size ? 0 : REFUSED;
}

int cuMemGetHandleForAddressRange(int *fd, uint64_t address, size_t size, int type, uint64_t flags)
{
	if (address != 1ULL << 40 || size % 4096 || size > allocated || type != 1 || flags)
		return REFUSED;
	if (gpu == 1 && size > 4096)
		pause();
	if (gpu == 4 && size > 4096)
		return OUT_OF_MEMORY;
	*fd = memfd_create("gpu", 0);
	return ftruncate(*fd, (off_t)size) ? REFUSED : 0;
}
