#include "mock/mock.h"

#include <stdarg.h>
#include <stdio.h>

#include "mock/drm/drm.h"
#include "mock/files/dmabuf.h"
#include "mock/files/filesystem.h"
#include "mock/machine.h"
#include "mock/memory/memory.h"
#include "mock/memory/pin.h"
#include "mock/memory/shm.h"
#include "mock/providers/provider.h"

PROGRAM_STATE struct machine machine;

int unmodelled(int error, const char *format, ...)
{
	va_list arguments;

	if (machine.unmodelled++)
		return error;
	va_start(arguments, format);
	vsnprintf(machine.first_unmodelled, sizeof(machine.first_unmodelled), format, arguments);
	va_end(arguments);
	return error;
}

static unsigned int count_unmodelled(const char **first)
{
	*first = machine.first_unmodelled;
	return machine.unmodelled;
}

static const char *declined(void)
{
	bool met = machine.met_limit;

	machine.met_limit = false;
	return met ? "it is too large for the mock" : NULL;
}

static void begin(const struct settings *settings)
{
	machine = (struct machine){
		.settings = settings,
		.provider = provider_find(settings_get(settings, SETTING_PROVIDER)),
		.release = settings_release(settings),
	};
#ifndef MOCK_HOSTED
	memory_begin();
#endif
}

const struct backend mock_backend = {
	.name = "mock",
	.begin = begin,
	.open = filesystem_open,
	.close = file_close,
	.duplicate = file_duplicate,
	.stat = filesystem_stat,
	.list = file_list,
	.read_link = filesystem_read_link,
	.seek = file_seek,
	.make_memfd = memfd_make,
	.read = file_read,
	.write = file_write,
	.ioctl = file_ioctl,
	.implements = uverbs_implements,
	.fail_in_firmware = uverbs_fail_in_firmware,
	.mmap = file_mmap,
#ifndef MOCK_HOSTED /* a process of its own has a real address space */
	.end = memory_reset,
	.save = memory_save,
	.munmap = memory_unmap,
	.madvise = memory_advise,
	.shmget = shm_get,
	.shmat = shm_attach,
	.shmdt = shm_detach,
	.shmremove = shm_remove,
	.allocate_pages = memory_allocate_heap,
	.free_pages = memory_free_heap,
#endif
	.find_gpu = gpu_find,
	.export_cuda = nvidia_export,
	.netlink_device = provider_netlink_device,
	.progress = nic_progress,
	.remove_device = uverbs_remove_device,
	.declined = declined,
	.unmodelled = count_unmodelled,
};
