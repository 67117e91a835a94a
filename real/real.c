#include "real/real.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "real/cap.h"
#include "real/cuda.h"
#include "real/hazard.h"
#include "real/memory.h"

static struct choice chosen;
static struct host_choice host;
static const char *first_reason, *latest_reason;
static unsigned int refusals;

void real_use(const struct choice *choice, uint64_t cap)
{
	chosen = *choice;
	cap_set(cap);
	host = (struct host_choice){ choice->port, choice->gid_index, choice->cuda_for_heap,
				     !choice->risky };
}

int real_decline(int error, const char *reason)
{
	first_reason = first_reason ?: reason;
	latest_reason = reason;
	refusals++;
	return error;
}

static const char *declined(void)
{
	const char *reason = latest_reason;

	latest_reason = NULL;
	return reason;
}

static unsigned int count_refusals(const char **first)
{
	*first = first_reason;
	return refusals;
}

/* Gives 0, and charges for it, if the request or else the ioctl may go to the kernel. */
static int admit(const struct uverbs_request *request, unsigned long number, const void *argument)
{
	if (host.cautious &&
	    (request ? request_is_hazard(request) : ioctl_is_hazard(number, argument)))
		return cap_charge(0) ?: real_decline(-EINVAL, RISKY);
	return request ? cap_charge_request(request) : cap_charge_ioctl(number, argument);
}

static void begin(const struct settings *settings)
{
	(void)settings;
}

static void do_nothing(void)
{
}

/* A library's log goes to the trace, so nothing is ever created or truncated. */
static int real_open(int directory, const char *path, int flags)
{
	return RAW(openat(directory, path, flags & ~(O_CREAT | O_TRUNC)));
}

static int real_close(int fd)
{
	return RAW(close(fd));
}

static int real_duplicate(int fd, int lowest)
{
	return RAW(fcntl(fd, F_DUPFD_CLOEXEC, lowest));
}

static int real_stat(int fd, const char *path, struct stat *status)
{
	return RAW(path ? fstatat(fd, path, status, 0) : fstat(fd, status));
}

/* The seam asks for the entries in order, so the file's position can stand for @index. */
static int real_list(int fd, unsigned int index, char *name, size_t size)
{
	struct dirent64 entry;

	(void)index;
	if (getdents64(fd, &entry, sizeof(entry)) <= 0)
		return -ENOENT;
	lseek(fd, entry.d_off, SEEK_SET);
	snprintf(name, size, "%s", entry.d_name);
	return 0;
}

static int real_read_link(const char *path, bool resolve, char *target, size_t size)
{
	char resolved[PATH_MAX];

	if (!resolve)
		return (int)RAW(readlink(path, target, size));
	if (!realpath(path, resolved))
		return -errno;
	size = MIN(size, strlen(resolved));
	memcpy(target, resolved, size);
	return (int)size;
}

static off_t real_seek(int fd, off_t offset, int whence)
{
	return RAW(lseek(fd, offset, whence));
}

static ssize_t real_read(int fd, void *data, size_t size)
{
	return RAW(read(fd, data, size));
}

static ssize_t real_write(int fd, const void *data, size_t size, struct uverbs_request *request)
{
	ssize_t result = admit(request, 0, NULL);

	result = result ?: RAW(write(fd, data, size));
	if (result < 0)
		cap_refund();
	return result;
}

static int real_ioctl(int fd, unsigned long number, void *argument, struct uverbs_request *request)
{
	int result = admit(request, number, argument);

	result = result ?: RAW(ioctl(fd, number, argument));
	if (result < 0)
		cap_refund();
	return result;
}

static bool implements(int fd, const struct uverbs_request *request)
{
	(void)fd, (void)request;
	return true;
}

static int find_gpu(enum gpu_driver driver, unsigned int nth, bool render)
{
	for (size_t i = 0; i < chosen.host.gpu_count; i++) {
		const struct host_gpu *gpu = &chosen.host.gpus[i];

		if (gpu->kind == driver && !nth--)
			return !render ? gpu->card : gpu->render < 0 ? -ENODEV : gpu->render;
	}
	return -ENODEV;
}

static int export_cuda(size_t size)
{
	const char *problem = chosen.cuda < 0 ? NULL : cuda_start(chosen.cuda);
	int fd;

	if (problem || chosen.cuda < 0)
		return problem ? real_decline(-ENODEV, problem) : -ENODEV;
	if (!size)
		return -EINVAL;
	if (cap_charge(MAX(size, align_up(size, GPU_PAGE_BYTES))))
		return -ENOMEM;
	problem = cuda_export(size, &fd);
	return problem ? real_decline(-EIO, problem) : fd;
}

/* Only the device that was chosen is ever opened. */
static const char *device_name(unsigned int index)
{
	return chosen.device && !index ? chosen.device->name : NULL;
}

static bool netlink_device(unsigned int index, struct netlink_device *device)
{
	*device = chosen.netlink;
	return !index && chosen.device &&
	       (settings_get(&chosen.machine, SETTING_COPY_ON_FORK) ||
		provider_has(providers[host_provider(chosen.device)], CAP(NEEDS_NETLINK)));
}

/* That would take it from the host's other users. */
static int remove_device(unsigned int index)
{
	(void)index;
	return -EOPNOTSUPP;
}

const struct backend real_backend = {
	.name = "real",
	.poll_timeout_ms = 5000,
	.host = &host,
	.is_real = true,
	.machine = &chosen.machine,
	.begin = begin,
	.end = do_nothing,
	.open = real_open,
	.close = real_close,
	.duplicate = real_duplicate,
	.stat = real_stat,
	.list = real_list,
	.read_link = real_read_link,
	.seek = real_seek,
	.make_memfd = real_make_memfd,
	.read = real_read,
	.write = real_write,
	.ioctl = real_ioctl,
	.implements = implements,
	.mmap = real_mmap,
	.munmap = real_munmap,
	.madvise = real_madvise,
	.shmget = real_shmget,
	.shmat = real_shmat,
	.shmdt = real_shmdt,
	.shmremove = real_shmremove,
	.allocate_pages = real_allocate_pages,
	.free_pages = real_free_pages,
	.find_gpu = find_gpu,
	.export_cuda = export_cuda,
	.device_name = device_name,
	.netlink_device = netlink_device,
	.progress = do_nothing,
	.remove_device = remove_device,
	.declined = declined,
	.unmodelled = count_refusals,
};
