#include "real/cuda.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/util.h"

/* From the API's reference */
#define CUDA_ATTRIBUTE_DMA_BUF_SUPPORTED 124
#define CUDA_HANDLE_DMA_BUF_FD 1

#define TRY_SECONDS 120

static struct {
	int (*cuInit)(unsigned int flags);
	int (*cuDeviceGet)(int *device, int ordinal);
	int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
	int (*cuDevicePrimaryCtxRetain)(void **context, int device);
	int (*cuCtxSetCurrent)(void *context);
	int (*cuMemAlloc_v2)(uint64_t *address, size_t size);
	int (*cuMemGetHandleForAddressRange)(void *handle, uint64_t address, size_t size, int type,
					     uint64_t flags);
	int (*cuGetErrorName)(int code, const char **name);
} cuda;

static char problem[200];

static bool succeeded(const char *call, int code)
{
	const char *name = NULL;

	if (code && !cuda.cuGetErrorName(code, &name) && name)
		snprintf(problem, sizeof(problem), "%s() gave %s (%d)", call, name, code);
	else if (code)
		snprintf(problem, sizeof(problem), "%s() gave %d", call, code);
	return !code;
}

#define CUDA(name, ...) succeeded(#name, cuda.name(__VA_ARGS__))
#define LOAD(name) (cuda.name = dlsym(library, #name))

static bool load(void)
{
	void *library = dlopen("libcuda.so.1", RTLD_NOW);

	if (library && LOAD(cuGetErrorName) && LOAD(cuInit) && LOAD(cuDeviceGet) &&
	    LOAD(cuDeviceGetAttribute) && LOAD(cuDevicePrimaryCtxRetain) && LOAD(cuCtxSetCurrent) &&
	    LOAD(cuMemAlloc_v2) && LOAD(cuMemGetHandleForAddressRange))
		return true;
	snprintf(problem, sizeof(problem), "%s", dlerror());
	return false;
}

const char *cuda_start(int ordinal)
{
	static bool started;
	int device, exports = 0;
	void *context;

	if (started)
		return NULL;
	if (!load() || !CUDA(cuInit, 0) || !CUDA(cuDeviceGet, &device, ordinal) ||
	    !CUDA(cuDeviceGetAttribute, &exports, CUDA_ATTRIBUTE_DMA_BUF_SUPPORTED, device))
		return problem;
	if (!exports)
		return "cuDeviceGetAttribute() says that it exports no dma-buf, as with the closed kernel module";
	started =
		CUDA(cuDevicePrimaryCtxRetain, &context, device) && CUDA(cuCtxSetCurrent, context);
	return started ? NULL : problem;
}

const char *cuda_export(size_t size, int *fd)
{
	uint64_t address;

	return CUDA(cuMemAlloc_v2, &address, align_up(size, GPU_PAGE_BYTES)) &&
			       CUDA(cuMemGetHandleForAddressRange, fd, address,
				    align_up(size, PAGE_BYTES), CUDA_HANDLE_DMA_BUF_FD, 0) ?
		       NULL :
		       problem;
}

const char *cuda_try(int ordinal)
{
	int ends[2], fd, status = -1;
	ssize_t length;
	pid_t child;

	if (pipe(ends))
		return "there is no descriptor left to try it with";
	child = fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		alarm(TRY_SECONDS);
		_exit(dprintf(ends[1], "%s",
			      cuda_start(ordinal)		   ?:
				      cuda_export(PAGE_BYTES, &fd) ?:
								     "") < 0);
	}
	close(ends[1]);
	if (child > 0)
		waitpid(child, &status, 0);
	length = status ? 0 : read(ends[0], problem, sizeof(problem) - 1);
	close(ends[0]);
	problem[MAX(length, 0)] = '\0';
	return status ? "the driver crashed, or did not answer" : length > 0 ? problem : NULL;
}
