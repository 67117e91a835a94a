/* Contexts, and what a device says about itself. */
#include <endian.h>

#include "mock/providers/provider.h"

#define PORT_ACTIVE 4
#define PORT_LINK_UP 5
#define MTU_4096 5

static ssize_t read_events(struct file *file, void *data, size_t size)
{
	(void)file, (void)data, (void)size;
	return unmodelled(-EAGAIN, "asynchronous events");
}

static int new_event_file(void)
{
	static const struct file_operations operations = { .read = read_events };

	return file_install(file_init(POOL_NEW(struct file), &operations));
}

int open_event_file(struct uverbs_file *file, struct uverbs_request *request)
{
	int fd = new_event_file();

	(void)file;
	if (fd < 0)
		return fd;
	request_put(request, FIELD_NEW_FD, fd);
	return 0;
}

static void describe_context(struct uverbs_request *request)
{
	request_put(request, FIELD_OUT_NUMBER, machine.provider->completion_vectors);
	request_put(request, FIELD_OUT_FLAGS, IB_UVERBS_CORE_SUPPORT_OPTIONAL_MR_ACCESS);
}

int get_context(struct uverbs_file *file, struct uverbs_request *request)
{
	/* The write() command also opens the event file. */
	bool wants_events = request_has(request, FIELD_NEW_FD);
	int fd = wants_events ? new_event_file() : 0;
	int error = file->has_context ? -EINVAL : 0;

	if (fd < 0)
		return fd;
	if (!error && machine.provider->get_context)
		error = machine.provider->get_context(file, request);
	if (error) {
		if (wants_events)
			file_close(fd);
		return error;
	}
	file->has_context = true;
	request_put(request, FIELD_NEW_FD, fd);
	describe_context(request);
	return 0;
}

int query_context(struct uverbs_file *file, struct uverbs_request *request)
{
	if (!machine.provider->query_context)
		return -EOPNOTSUPP;
	describe_context(request);
	return machine.provider->query_context(file, request);
}

int query_device(struct uverbs_file *file, struct uverbs_request *request)
{
	struct ib_uverbs_ex_query_device_resp reply = {
		.base = {
			.max_mr_size = UINT64_MAX,
			.page_size_cap = ~(PAGE_BYTES - 1),
			.max_mr = 1 << 19,
			.max_mw = 1 << 19,
			.max_pd = 1 << 20,
			.max_cq = 1 << 20,
			.max_qp = 1 << 17,
			.max_pkeys = 1,
			.phys_port_cnt = 1,
		},
		.response_length = MIN(sizeof(reply), request_size(request, FIELD_OUT_BODY)),
	};

	(void)file;
	if (request_get(request, FIELD_FLAGS))
		return -EINVAL;
	if (machine.provider->query_device)
		machine.provider->query_device(&reply, request);
	reply.device_cap_flags_ex |= reply.base.device_cap_flags;
	request_write(request, FIELD_OUT_BODY, &reply, sizeof(reply));
	return 0;
}

int query_port(struct uverbs_file *file, struct uverbs_request *request)
{
	struct ib_uverbs_query_port_resp reply = {
		.max_msg_sz = 1U << 30,
		.gid_tbl_len = 1,
		.pkey_tbl_len = 1,
		.state = PORT_ACTIVE,
		.phys_state = PORT_LINK_UP,
		.max_mtu = MTU_4096,
		.active_mtu = MTU_4096,
		.active_width = 1,
		.active_speed = 1,
	};

	(void)file;
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	if (machine.provider->query_port)
		machine.provider->query_port(&reply);
	request_write(request, FIELD_OUT_BODY, &reply, sizeof(reply));
	return 0;
}

/* The port has one GID: an IPv4 address, 192.0.2.1, as RoCE v2 writes it. */
int query_gid(struct uverbs_file *file, struct uverbs_request *request)
{
	struct ib_uverbs_gid_entry entry = { .gid = { 0, htobe64(0xffffc0000201) },
					     .port_num = 1,
					     .gid_type = IB_UVERBS_GID_TYPE_ROCE_V2 };

	(void)file;
	if (request_get(request, FIELD_PORT) != 1 || request_get(request, FIELD_INDEX) ||
	    request_get(request, FIELD_FLAGS))
		return -EINVAL;
	request_write(request, FIELD_OUT_BODY, &entry, sizeof(entry));
	return 0;
}
