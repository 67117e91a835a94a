/* How a reproducer finds its devices, and waits for them. */
#ifndef FUZZ_HELPERS_STANDALONE_DEVICES_H
#define FUZZ_HELPERS_STANDALONE_DEVICES_H

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <amdgpu.h>
#include <rdma/rdma_cma.h>
#include <xf86drm.h>

#include "fuzz/helpers/flight.h"
#include "fuzz/helpers/qp.h"

/* The device of /dev/infiniband/uverbsNUMBER. */
static inline struct ibv_device *device_number(struct ibv_device **list, int number)
{
	while (*list && atoi((*list)->dev_name + strlen("uverbs")) != number)
		list++;
	if (!*list)
		errx(2, "there is no device number %d", number);
	return *list;
}

/* Port 1, and on RoCE the GID that $GID_INDEX names, or the first. */
#define PORT ((struct local_port){ 1, atoi(getenv("GID_INDEX") ?: "0") })

#define SGES(...) split((struct ibv_sge[MAX_SGES]){}, __VA_ARGS__)

#define SEND_ID 1

/* Gives the status of the completion. */
static inline int wait_for_send(struct ibv_qp *qp)
{
	struct ibv_wc wc;

	for (time_t end = time(NULL) + 5; time(NULL) < end;)
		if (ibv_poll_cq(qp->send_cq, 1, &wc) == 1 && wc.wr_id == SEND_ID)
			return wc.status;
	return ETIMEDOUT;
}

/* Polls, as poll_with() does, until it has @expected completions or a second is over. */
static inline int show_completions(struct ibv_cq *cq, uint64_t fields, int entries, int expected)
{
	struct ibv_wc wcs[MAX_LIST];
	time_t end = time(NULL) + 2;
	int count;

	do {
		count = poll_with(cq, fields, entries, wcs);
		for (int i = 0; i < count; i++, entries--, expected--)
			printf("wr_id %d: %s\n", (int)wcs[i].wr_id,
			       ibv_wc_status_str(wcs[i].status));
	} while (count >= 0 && expected > 0 && time(NULL) < end);
	return count < 0;
}

#define REPEAT(count, call)                                 \
	({                                                  \
		int error = 0;                              \
		for (int i = 0; i < (count) && !error; i++) \
			error = call;                       \
		error;                                      \
	})

/* librdmacm keeps them open. */
static inline int open_cm_devices(void)
{
	struct ibv_context **list = rdma_get_devices(NULL);

	if (!list)
		return -1;
	rdma_free_devices(list);
	return 0;
}

/* With one thread, an event that has not come yet never will. */
static inline void never_wait(struct rdma_event_channel *channel)
{
	fcntl(channel->fd, F_SETFL, O_NONBLOCK);
}

static inline void unplug(void)
{
	puts("Unbind the device's driver now, and press Enter.");
	getchar();
}

/* The minor number of a node of the nth GPU, from 0, that the driver runs. */
static inline int find_gpu(const char *driver, int nth, int node)
{
	for (int minor = 128; minor < 192; minor++) {
		int fd = drmOpenRender(minor);
		drmVersionPtr version = fd < 0 ? NULL : drmGetVersion(fd);
		bool found = version && !strcmp(version->name, driver) && !nth--;
		char *card = found && node == DRM_NODE_PRIMARY ? drmGetPrimaryDeviceNameFromFd(fd) :
								 NULL;
		int answer = card ? atoi(card + strlen("/dev/dri/card")) : minor;

		free(card);
		drmFreeVersion(version);
		if (fd >= 0)
			close(fd);
		if (found)
			return answer;
	}
	errx(2, "there is no such GPU of %s's", driver);
}

static inline int open_card(int minor)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/dri/card%d", minor);
	return open(path, O_RDWR);
}

static inline int import_buffer(amdgpu_device_handle device, enum amdgpu_bo_handle_type type,
				uint32_t shared, amdgpu_bo_handle *buffer)
{
	struct amdgpu_bo_import_result result = { NULL, 0 };
	int error = amdgpu_bo_import(device, type, shared, &result);

	*buffer = result.buf_handle;
	return error;
}

#endif
