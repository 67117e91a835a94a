/* Contexts, and what a device says about itself. */
#include <endian.h>

#include "mock/providers/provider.h"

#define GID_TABLE_LENGTH 8
#define PORT_ACTIVE 4
#define PORT_LINK_UP 5
#define MTU_4096 5
#define LINK_LAYER_ETHERNET 2

unsigned int node_type(void)
{
	static const uint8_t types[] = {
		[LINK_INFINIBAND] = 1, [LINK_ROCE] = 1, [LINK_IWARP] = 4, [LINK_EFA] = 7
	};

	return types[provider_hardware().link];
}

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
	request_put(request, FIELD_OUT_NUMBER, machine.provider->num_comp_vectors ?: 1);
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
	if (!error && file->starved)
		error = -ENOMEM;
	file->starved = false;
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

static void report_limits(struct ib_uverbs_query_device_resp *reply)
{
	const struct limits *limits = &machine.provider->limits;

	if (!limits->cqe)
		return;
	reply->vendor_id = provider_hardware().vendor;
	reply->vendor_part_id = provider_hardware().device;
	reply->max_cqe = limits->cqe;
	reply->max_qp_wr = limits->max_wr;
	reply->max_sge = reply->max_sge_rd = limits->max_sge;
	reply->max_qp = limits->qps;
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
			.max_srq = 1 << 17,
.max_srq_wr = (1 << 15) - 1,
.max_srq_sge = 27,
.max_ah = 1 << 15,
.max_qp_rd_atom = 16,
.max_qp_init_rd_atom = 16,
.max_res_rd_atom = 16 << 17,
.node_guid = htobe64(NODE_GUID),
.sys_image_guid = htobe64(NODE_GUID),
.max_pkeys = 1,
			.phys_port_cnt = 1,
		},
		.response_length = MIN(sizeof(reply), request_size(request, FIELD_OUT_BODY)),
	};

	(void)file;
	if (request_get(request, FIELD_FLAGS))
		return -EINVAL;
	report_limits(&reply.base);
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
		.gid_tbl_len = GID_TABLE_LENGTH,
		.pkey_tbl_len = 1,
		.state = PORT_ACTIVE,
		.phys_state = PORT_LINK_UP,
		.max_mtu = MTU_4096,
		.active_mtu = MTU_4096,
		.active_width = 1,
		.active_speed = 1,
		.max_vl_num = 1,
	};

	(void)file;
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	if (has_ethernet())
		reply.link_layer = LINK_LAYER_ETHERNET;
	if (port_needs_grh())
		reply.flags = IB_UVERBS_QPF_GRH_REQUIRED;
	if (machine.provider->query_port)
		machine.provider->query_port(&reply);
	request_write(request, FIELD_OUT_BODY, &reply, sizeof(reply));
	return 0;
}

/* The port has one GID. On RoCE it is an IPv4 address, 192.0.2.1, as version 2 writes it. */
static void put_gid(struct uverbs_request *request)
{
	struct ib_uverbs_gid_entry entry = {
		.gid = { htobe64(0xfe80ULL << 48), htobe64(NODE_GUID) }, .port_num = 1
	};

	if (provider_hardware().link == LINK_ROCE)
		entry = (struct ib_uverbs_gid_entry){ .gid = { 0, htobe64(0xffffc0000201) },
						      .port_num = 1,
						      .gid_type = IB_UVERBS_GID_TYPE_ROCE_V2 };
	request_write(request, FIELD_OUT_BODY, &entry, sizeof(entry));
}

int query_gid(struct uverbs_file *file, struct uverbs_request *request)
{
	(void)file;
	if (request_get(request, FIELD_PORT) != 1 ||
	    request_get(request, FIELD_INDEX) >= GID_TABLE_LENGTH ||
	    request_get(request, FIELD_FLAGS))
		return -EINVAL;
	if (request_get(request, FIELD_INDEX))
		return -ENODATA;
	put_gid(request);
	return 0;
}

int query_gid_table(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t entry_size = request_get(request, FIELD_LENGTH),
		 room = request_size(request, FIELD_OUT_BODY);

	(void)file;
	if (request_get(request, FIELD_FLAGS) || !entry_size || !room || room % entry_size)
		return -EINVAL;
	put_gid(request);
	request_put(request, FIELD_OUT_NUMBER, 1);
	return 0;
}

/* In units of 100 Mb/s. Only mlx5 knows it. */
int query_speed(struct uverbs_file *file, struct uverbs_request *request)
{
	(void)file;
	if (machine.provider->driver_id != RDMA_DRIVER_MLX5)
		return -EOPNOTSUPP;
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	request_put(request, FIELD_OUT_NUMBER, 25);
	return 0;
}
