/* Taking events. Each is acknowledged at once, since a destroy would wait for that. */
#ifndef FUZZ_HELPERS_EVENTS_H
#define FUZZ_HELPERS_EVENTS_H

#include <fcntl.h>
#include <poll.h>

#include <infiniband/verbs.h>

/* Gives an event a moment to come. A read after that does not block. */
static inline void await_event(int fd)
{
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 50);
}

static inline int take_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq,
				void **cq_context)
{
	int result = ibv_get_cq_event(channel, cq, cq_context);

	if (!result)
		ibv_ack_cq_events(*cq, 1);
	return result;
}

static inline int take_async_event(struct ibv_context *context, struct ibv_async_event *event)
{
	int result = ibv_get_async_event(context, event);

	if (!result)
		ibv_ack_async_event(event);
	return result;
}

#endif
