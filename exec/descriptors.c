/*
 * Calls on descriptors. Each fake one has a real eventfd under it, which keeps its number from
 * other files and is what poll() sees.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/netlink.h>
#include <sys/ioctl.h>

#include "exec/address_space.h"
#include "exec/gate.h"
#include "mock/files/dmabuf.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"

#define MAX_DESCRIPTORS (1 << 20)

enum state {
	STATE_REAL,
	STATE_FAKE,
	STATE_CLOSED, /* it was fake, and nothing real has been closed under its number since */
};

/* Read without the gate's lock, since every write() and close() of the program asks. */
static _Atomic uint8_t states[MAX_DESCRIPTORS];
static int limit; /* past the highest that was ever fake */
static int wanted_number = -1;

static enum state state_of(int fd)
{
	return fd >= 0 && fd < MAX_DESCRIPTORS ? states[fd] : STATE_REAL;
}

bool descriptor_is_fake(int fd)
{
	return state_of(fd) == STATE_FAKE && gate_is_open();
}

static int take_number(int lowest)
{
	int fd = eventfd(0, EFD_CLOEXEC | EFD_SEMAPHORE), moved;

	if (fd >= 0 && fd != wanted_number && (wanted_number >= 0 || fd < lowest)) {
		moved = wanted_number >= 0 ? dup3(fd, wanted_number, O_CLOEXEC) :
					     fcntl(fd, F_DUPFD_CLOEXEC, lowest);
		close(fd);
		fd = moved;
	}
	if (fd >= MAX_DESCRIPTORS) {
		close(fd);
		return -EMFILE;
	}
	if (fd < 0)
		return -errno;
	states[fd] = STATE_FAKE;
	limit = MAX(limit, fd + 1);
	return fd;
}

static void give_number(int fd)
{
	states[fd] = STATE_CLOSED;
	close(fd);
}

static void wake(int fd)
{
	eventfd_write(fd, 1);
}

void descriptors_begin(void)
{
	static const struct descriptor_source source = { take_number, give_number, wake,
							 address_space_share };

	caller->descriptors = &source;
}

/* A child often closes every number in turn. */
void descriptors_after_fork(void)
{
	for (int fd = 0; fd < limit; fd++)
		if (states[fd] == STATE_CLOSED)
			states[fd] = STATE_REAL;
}

static void assert_released(const struct origin *made, enum finding_kind kind, const char *noun)
{
	if (made->process == current->process->id)
		finding_assert(&(struct finding){ kind, noun, .made = made },
			       "the program never releases it");
}

/* Doorbell pages are the library's own. */
static void assert_empty(const struct open_file *file, enum finding_kind kind)
{
	for (size_t handle = 0; handle < file->capacity; handle++) {
		const struct kernel_object *object = file->objects[handle];

		if (object && object->alive && object->type != OBJECT_UAR)
			assert_released(&object->made, kind, object_type_name(object->type));
	}
}

static bool is_first_of_its_file(int fd)
{
	for (int other = 0; other < fd; other++)
		if (states[other] == STATE_FAKE &&
		    descriptor_find(other)->file == descriptor_find(fd)->file)
			return false;
	return true;
}

int descriptors_check_exit(void)
{
	for (int fd = 0; fd < limit; fd++) {
		const struct descriptor *descriptor = descriptor_find(fd);
		struct dmabuf *dmabuf;

		if (states[fd] != STATE_FAKE)
			continue;
		if (!dmabuf_lookup(fd, &dmabuf))
			assert_released(&descriptor->made, FINDING_FD_LEFT_AT_EXIT, "dma-buf");
		else if (descriptor->file->is_uverbs)
			assert_released(&descriptor->made, FINDING_FD_LEFT_AT_EXIT, "context");
		if (is_first_of_its_file(fd))
			assert_empty(descriptor->file, FINDING_OBJECT_LEFT_AT_EXIT);
	}
	return 0;
}

/* Closing a GPU is a fair way to drop its handles, but ibv_close_device(3) asks for more. */
static int close_fake(int fd)
{
	const struct open_file *file = descriptor_find(fd)->file;

	if (file->is_uverbs && file->references == 1)
		assert_empty(file, FINDING_OBJECT_LEFT_AT_CLOSE);
	return seam_close(fd);
}

INTERPOSE(int, close, int fd)
{
	int result;

	if (state_of(fd) == STATE_REAL || !gate_is_open())
		return NEXT(close)(fd);
	if (state_of(fd) == STATE_FAKE)
		return (int)GATED(close_fake(fd));
	result = NEXT(close)(fd);
	if (result && errno == EBADF)
		return (int)GATED(seam_close(fd));
	states[fd] = STATE_REAL;
	return result;
}

static void close_fakes(unsigned int first, unsigned int last)
{
	for (unsigned int fd = first; fd < (unsigned int)limit && fd <= last; fd++)
		if (descriptor_is_fake((int)fd))
			(void)GATED(close_fake((int)fd));
}

INTERPOSE(void, closefrom, int first)
{
	close_fakes(first, UINT32_MAX);
	NEXT(closefrom)(first);
}

INTERPOSE(int, close_range, unsigned int first, unsigned int last, int flags)
{
	if (!flags)
		close_fakes(first, last);
	return NEXT(close_range)(first, last, flags);
}

INTERPOSE(int, dup, int fd)
{
	return descriptor_is_fake(fd) ? (int)GATED(seam_duplicate(fd, 0)) : NEXT(dup)(fd);
}

static int duplicate_onto(int fd, int number)
{
	wanted_number = number;
	fd = number < 0 ? -EBADF : seam_duplicate(fd, 0);
	wanted_number = -1;
	return fd;
}

INTERPOSE(int, dup3, int fd, int number, int flags)
{
	if (fd != number && descriptor_is_fake(number))
		interposed_close(number);
	return fd != number && descriptor_is_fake(fd) ? (int)GATED(duplicate_onto(fd, number)) :
							NEXT(dup3)(fd, number, flags);
}

INTERPOSE(int, dup2, int fd, int number)
{
	return fd == number ? NEXT(dup2)(fd, number) : interposed_dup3(fd, number, 0);
}

#define LAST_ARGUMENT(before)                   \
	({                                      \
		va_list list_;                  \
		void *value_;                   \
		va_start(list_, before);        \
		value_ = va_arg(list_, void *); \
		va_end(list_);                  \
		value_;                         \
	})

INTERPOSE(int, fcntl, int fd, int command, ...)
{
	void *argument = LAST_ARGUMENT(command);

	if ((command == F_DUPFD || command == F_DUPFD_CLOEXEC) && descriptor_is_fake(fd))
		return (int)GATED(seam_duplicate(fd, (int)(intptr_t)argument));
	return NEXT(fcntl)(fd, command, argument);
}
ALIAS(fcntl64, fcntl);

/* Those of type 'T', such as FIONBIO, are about the descriptor and not the device. */
INTERPOSE(int, ioctl, int fd, unsigned long number, ...)
{
	void *argument = LAST_ARGUMENT(number);

	if (descriptor_is_fake(fd) && _IOC_TYPE(number) != 'T')
		return (int)GATED(seam_ioctl(fd, (uint32_t)number, argument));
	return NEXT(ioctl)(fd, number, argument);
}

INTERPOSE(ssize_t, write, int fd, const void *data, size_t size)
{
	return descriptor_is_fake(fd) ? GATED(seam_write(fd, data, size)) :
					NEXT(write)(fd, data, size);
}

/* It waits on the eventfd, outside the gate. A wake-up may be for a CQ that has since gone. */
INTERPOSE(ssize_t, read, int fd, void *data, size_t size)
{
	eventfd_t count;
	ssize_t result;

	if (!descriptor_is_fake(fd))
		return NEXT(read)(fd, data, size);
	do {
		if (NEXT(read)(fd, &count, sizeof(count)) < 0)
			return -1;
		result = GATED(seam_read(fd, data, size));
	} while (result < 0 && errno == EAGAIN);
	return result;
}

INTERPOSE(ssize_t, __read_chk, int fd, void *data, size_t size, size_t room)
{
	return descriptor_is_fake(fd) && size <= room ? interposed_read(fd, data, size) :
							NEXT(__read_chk)(fd, data, size, room);
}

INTERPOSE(off_t, lseek, int fd, off_t offset, int whence)
{
	return descriptor_is_fake(fd) ? GATED(seam_seek(fd, offset, whence)) :
					NEXT(lseek)(fd, offset, whence);
}
ALIAS(lseek64, lseek);

INTERPOSE(int, fstat, int fd, struct stat *status)
{
	return descriptor_is_fake(fd) ? (int)GATED(seam_stat(fd, NULL, status)) :
					NEXT(fstat)(fd, status);
}
ALIAS(fstat64, fstat);

/* What programs call that were built before glibc 2.33. */
INTERPOSE(int, __fxstat, int version, int fd, struct stat *status)
{
	(void)version;
	return interposed_fstat(fd, status);
}
ALIAS(__fxstat64, __fxstat);

/* With no netlink, libibverbs looks for devices in sysfs. */
INTERPOSE(int, socket, int domain, int type, int protocol)
{
	if (domain == AF_NETLINK && protocol == NETLINK_RDMA && gate_is_open())
		return (int)GATED(-EPROTONOSUPPORT);
	return NEXT(socket)(domain, type, protocol);
}

INTERPOSE(ssize_t, sendmsg, int fd, struct msghdr *message, int flags)
{
	for (struct cmsghdr *part = limit ? CMSG_FIRSTHDR(message) : NULL; part;
	     part = CMSG_NXTHDR(message, part)) {
		if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS)
			continue;
		for (size_t i = 0; CMSG_LEN((i + 1) * sizeof(int)) <= part->cmsg_len; i++)
			if (descriptor_is_fake(((const int *)CMSG_DATA(part))[i]))
				return GATED(unmodelled(
					-EINVAL,
					"sending a device's descriptor to another process; each has devices of its own"));
	}
	return NEXT(sendmsg)(fd, message, flags);
}
