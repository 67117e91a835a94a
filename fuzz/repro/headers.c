/* The headers and the libraries that a reproducer needs, going by the names in its code. */
#include <ctype.h>
#include <string.h>

#include "fuzz/repro/repro.h"

static const struct header {
	const char *names, *file;
	const char *arguments; /* of the compiler */
} headers[] = {
	{ "inet_pton", "<arpa/inet.h>" },
	{ "dlsym dladdr", "<dlfcn.h>" },
	{ "opendir readdir DIR", "<dirent.h>" },
	{ "htobe*", "<endian.h>" },
	{ "err errx", "<err.h>" },
	{ "errno E*", "<errno.h>" },
	{ "open openat fcntl O_* F_* DRM_RDWR DRM_CLOEXEC", "<fcntl.h>" },
	{ "INT_MAX", "<limits.h>" },
	{ "mallinfo2", "<malloc.h>" },
	{ "pollfd", "<poll.h>" },
	{ "sigaction", "<signal.h>" },
	{ "va_list", "<stdarg.h>" },
	{ "bool true false", "<stdbool.h>" },
	{ "uint* uintptr_t", "<stdint.h>" },
	{ "FILE printf snprintf puts getchar asprintf vasprintf getdelim", "<stdio.h>" },
	{ "run", "<stdlib.h>" },
	{ "mem* str*", "<string.h>" },
	{ "inotify_init1", "<sys/inotify.h>" },
	{ "ioctl", "<sys/ioctl.h>" },
	{ "mmap munmap madvise msync memfd_create", "<sys/mman.h>" },
	{ "MAX MIN", "<sys/param.h>" },
	{ "shmget shmat", "<sys/shm.h>" },
	{ "timerfd_create", "<sys/timerfd.h>" },
	{ "waitpid", "<sys/wait.h>" },
	{ "pthread_*", "<pthread.h>", " -pthread" },
	{ "socket", "<sys/socket.h>" },
	{ "time", "<time.h>" },
	{ "close dup lseek fork alarm usleep write ftruncate", "<unistd.h>" },
	{ "ibv_*", "<infiniband/verbs.h>", " -libverbs" },
	{ "rdma_* rsocket", "<rdma/rdma_verbs.h>", " -lrdmacm -libverbs" },
	{ "rsocket", "<rdma/rsocket.h>" },
	{ "DMA_BUF_*", "<linux/dma-buf.h>" },
	{ "DMA_HEAP_*", "<linux/dma-heap.h>" },
	{ "UDMABUF_*", "<linux/udmabuf.h>" },
	{ "drm* DRM_*", "<xf86drm.h>", " -I/usr/include/libdrm -ldrm" },
	{ "drmMode*", "<xf86drmMode.h>" },
	{ "amdgpu_device* amdgpu_bo*", "<amdgpu.h>", " -ldrm_amdgpu" },
	{ "AMDGPU_* drm_amdgpu*", "<amdgpu_drm.h>" },
	{ "drm_i915*", "<i915_drm.h>" },
	{ "RADEON_* drm_radeon*", "<radeon_drm.h>" },
	{ "radeon_bo*", "<radeon_bo.h>", " -ldrm_radeon" },
	{ "radeon_bo*", "<radeon_bo_gem.h>" },
	{ "dmabuf_alloc", "\"dmabuf_alloc.h\"",
	  " -I$RDMA_CORE/pyverbs $RDMA_CORE/pyverbs/dmabuf_alloc.c" },
};

bool code_uses(const char *code, size_t size, const char *name, size_t length)
{
	bool is_prefix = name[length - 1] == '*';

	length -= is_prefix;
	for (const char *at = code; (at = memmem(at, code + size - at, name, length)); at++) {
		bool starts = at == code || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');

		if (starts &&
		    (is_prefix || !(isalnum((unsigned char)at[length]) || at[length] == '_')))
			return true;
	}
	return false;
}

static bool uses_any(const char *code, const char *names)
{
	for (size_t length; (length = strcspn(names, " ")); names += length + !!names[length])
		if (code_uses(code, strlen(code), names, length))
			return true;
	return false;
}

/*
 * A provider's direct verbs start with its name and "dv" or "_dv", as their header's name does.
 * Returns which, or NULL if @code uses none.
 */
static const char *direct_suffix(const char *code, const struct provider *provider)
{
	static const char *const suffixes[] = { "dv", "_dv" };
	char prefix[40];

	for (size_t i = 0; i < ARRAY_SIZE(suffixes) && provider->library; i++) {
		snprintf(prefix, sizeof(prefix), "%s%s_", provider->name, suffixes[i]);
		if (strcasestr(code, prefix))
			return suffixes[i];
	}
	return NULL;
}

void headers_print(FILE *out, const char *code)
{
	fputs("#define _GNU_SOURCE\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		if (uses_any(code, headers[i].names))
			fprintf(out, "#include %s\n", headers[i].file);
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		if (direct_suffix(code, providers[id]))
			fprintf(out, "#include <infiniband/%s%s.h>\n", providers[id]->name,
				direct_suffix(code, providers[id]));
}

void build_line_print(FILE *out, const char *code)
{
	/* A source file comes before the libraries that it needs. */
	for (size_t i = ARRAY_SIZE(headers); i--;)
		if (headers[i].arguments && strstr(code, headers[i].file))
			fputs(headers[i].arguments, out);
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		if (direct_suffix(code, providers[id]))
			fprintf(out, " -l%s", providers[id]->name);
}
