/*
 * A stand-in for libcuda.so.1. It refuses calls that come out of order or off page boundaries, as
 * the driver does, and exports a memfd. Allocating on GPU 1 never returns; GPU 2 cannot export.
 */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define REFUSED 1

static int stage, gpu;
static size_t allocated;

static int at_stage(int expected)
{
	return stage++ == expected ? 0 : REFUSED;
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
	if (gpu == 1)
		pause();
	*address = 1ULL << 40;
	allocated = size;
	return stage == 4 && size ? 0 : REFUSED;
}

int cuMemGetHandleForAddressRange(int *fd, uint64_t address, size_t size, int type, uint64_t flags)
{
	if (address != 1ULL << 40 || size % 4096 || size > allocated || type != 1 || flags)
		return REFUSED;
	*fd = memfd_create("gpu", 0);
	return ftruncate(*fd, (off_t)size) ? REFUSED : 0;
}
