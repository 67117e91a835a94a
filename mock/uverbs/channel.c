/* Completion channels. */
#include <errno.h>
#include <string.h>

#include "mock/providers/driver.h"

struct channel {
	struct file file;
	struct cq *cqs;
};

/* A destroy takes its CQ's unread events away. */
static struct cq *first_with_event(struct file *file)
{
	struct cq **link = &CONTAINER_OF(file, struct channel, file)->cqs;

	while (*link && ((*link)->object.dead || (*link)->events_read == (*link)->events_raised)) {
		if ((*link)->object.dead)
			*link = (*link)->next_on_channel;
		else
			link = &(*link)->next_on_channel;
	}
	return *link;
}

static bool is_readable(struct file *file)
{
	return first_with_event(file);
}

static ssize_t read_event(struct file *file, void *data, size_t size)
{
	struct cq *cq = first_with_event(file);

	if (!cq)
		return -EAGAIN;
	if (size < sizeof(cq->object.user_handle))
		return -EINVAL;
	cq->events_read++;
	memcpy(data, &cq->object.user_handle, sizeof(cq->object.user_handle));
	return sizeof(cq->object.user_handle);
}

static const struct file_operations operations = { .read = read_event, .is_readable = is_readable };

int open_channel(struct uverbs_file *file, struct uverbs_request *request)
{
	int fd = file_install(file_init(&POOL_NEW(struct channel)->file, &operations));

	(void)file;
	if (fd < 0)
		return fd;
	request_put(request, FIELD_NEW_FD, fd);
	return 0;
}

int channel_join(struct cq *cq, int fd)
{
	struct file *file = file_lookup(fd);

	if (!file || file->operations != &operations)
		return -EBADF;
	cq->channel = CONTAINER_OF(file, struct channel, file);
	while (cq->channel->cqs && cq->channel->cqs->object.dead)
		cq->channel->cqs = cq->channel->cqs->next_on_channel;
	cq->next_on_channel = cq->channel->cqs;
	cq->channel->cqs = cq;
	return 0;
}

int arm_cq(struct uverbs_file *file, struct uverbs_request *request)
{
	struct cq *cq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_CQ, &cq);

	if (!error)
		channel_arm(cq, request_get(request, FIELD_FLAGS));
	return error;
}

void channel_arm(struct cq *cq, bool solicited_only)
{
	cq->solicited_only = solicited_only && (!cq->armed || cq->solicited_only);
	cq->armed = true;
}

void channel_notify(struct cq *cq, bool solicited)
{
	if (!cq->channel || !cq->armed || (cq->solicited_only && !solicited))
		return;
	cq->armed = false;
	cq->events_raised++;
	file_wake(&cq->channel->file);
}
