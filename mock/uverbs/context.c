/* Contexts, and what a device says about itself. */
#include <endian.h>

#include "mock/providers/driver.h"

#define GIDS_IN_SYSFS 8
#define PORT_DOWN 1
#define PORT_ACTIVE 4
#define PORT_POLLING 2
#define PORT_LINK_UP 5
#define MTU_4096 5
#define LINK_LAYER_ETHERNET 2
#define LOOPBACK_INTERFACE 1

static void describe_context(const struct device *device, struct uverbs_request *request)
{
	request_put(request, FIELD_OUT_NUMBER, device->driver->num_comp_vectors ?: 1);
	request_put(request, FIELD_OUT_FLAGS, IB_UVERBS_CORE_SUPPORT_OPTIONAL_MR_ACCESS);
}

int get_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	/* The write() command also opens the event file. */
	bool wants_events = request_has(request, FIELD_NEW_FD);
	int fd = wants_events ? event_file_open(file) : 0;
	int error = file->has_context ? -EINVAL : 0;

	if (fd < 0)
		return fd;
	if (!error && device->driver->get_context)
		error = device->driver->get_context(file, request);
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
	describe_context(device, request);
	return 0;
}

int query_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	if (!device->driver->query_context)
		return -EOPNOTSUPP;
	describe_context(device, request);
	return device->driver->query_context(file, request);
}

static void report_limits(const struct device *device, struct ib_uverbs_query_device_resp *reply)
{
	const struct limits *limits = &device->driver->limits;

	if (!limits->cqe)
		return;
	reply->vendor_id = device->hardware.vendor;
	reply->vendor_part_id = device->hardware.device;
	reply->max_cqe = limits->cqe;
	reply->max_qp_wr = limits->max_wr;
	reply->max_sge = reply->max_sge_rd = limits->max_sge;
	reply->max_qp = limits->qps;
}

static void report_capabilities(const struct device *device,
				struct ib_uverbs_query_device_resp *reply)
{
	if (provider_has(device->provider, CAP(SRQ_RESIZE)))
		reply->device_cap_flags |= IB_UVERBS_DEVICE_SRQ_RESIZE;
	if (!provider_has(device->provider, CAP(MULTICAST)))
		return;
	reply->max_mcast_grp = 8192;
	reply->max_mcast_qp_attach = 56;
	reply->max_total_mcast_qp_attach = reply->max_mcast_grp * reply->max_mcast_qp_attach;
}

/* As much of the extended reply as this release has. */
static size_t device_reply_size(void)
{
	if (kernel_since(5, 1))
		return sizeof(struct ib_uverbs_ex_query_device_resp);
	return kernel_since(4, 17) ?
		       offsetof(struct ib_uverbs_ex_query_device_resp, xrc_odp_caps) :
		       offsetof(struct ib_uverbs_ex_query_device_resp, cq_moderation_caps);
}

int query_device(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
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
			.node_guid = htobe64(device->guid),
			.sys_image_guid = htobe64(device->guid),
			.max_pkeys = 1,
			.phys_port_cnt = 1,
		},
		.response_length = MIN(device_reply_size(), request_size(request, FIELD_OUT_BODY)),
	};

	if (request_get(request, FIELD_FLAGS))
		return -EINVAL;
	report_limits(device, &reply.base);
	if (device->driver->query_device)
		device->driver->query_device(device, &reply, request);
	report_capabilities(device, &reply.base);
	reply.device_cap_flags_ex |= reply.base.device_cap_flags;
	request_write_part(request, FIELD_OUT_BODY, &reply, reply.response_length);
	return 0;
}

/* Before 5.10 the library reads each entry from sysfs, where ours has only a few. */
static unsigned int gid_table_length(const struct device *device)
{
	if (device->hardware.link == LINK_IWARP)
		return 1;
	return kernel_since(5, 10) && device->driver->gids ? device->driver->gids : GIDS_IN_SYSFS;
}

int query_port(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	struct ib_uverbs_query_port_resp reply = {
		.max_msg_sz = 1U << 30,
		.gid_tbl_len = gid_table_length(device),
		.pkey_tbl_len = device->hardware.link != LINK_IWARP,
		.state = device->port_is_down ? PORT_DOWN : PORT_ACTIVE,
		.phys_state = device->port_is_down ? PORT_POLLING : PORT_LINK_UP,
		.max_mtu = MTU_4096,
		.active_mtu = MTU_4096,
		.active_width = 1,
		.active_speed = 1,
		.max_vl_num = 1,
	};

	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	if (has_ethernet(device))
		reply.link_layer = LINK_LAYER_ETHERNET;
	if (port_needs_grh(device))
		reply.flags = IB_UVERBS_QPF_GRH_REQUIRED;
	if (device->driver->query_port)
		device->driver->query_port(device, &reply);
	request_write(request, FIELD_OUT_BODY, &reply, sizeof(reply));
	return 0;
}

/* The port has one GID. */
static void put_gid(const struct device *device, struct uverbs_request *request)
{
	struct ib_uverbs_gid_entry entry = {
		.gid = { htobe64(device->gid[0]), htobe64(device->gid[1]) }, .port_num = 1
	};

	if (device->hardware.link == LINK_ROCE) {
		entry.gid_type = IB_UVERBS_GID_TYPE_ROCE_V2;
		entry.netdev_ifindex = network ? LOOPBACK_INTERFACE : 0;
	}
	request_write(request, FIELD_OUT_BODY, &entry, sizeof(entry));
}

int query_gid(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_get(request, FIELD_PORT) != 1 ||
	    request_get(request, FIELD_INDEX) >= gid_table_length(file->device) ||
	    request_get(request, FIELD_FLAGS))
		return -EINVAL;
	if (request_get(request, FIELD_INDEX))
		return -ENODATA;
	put_gid(file->device, request);
	return 0;
}

int query_gid_table(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t entry_size = request_get(request, FIELD_LENGTH),
		 room = request_size(request, FIELD_OUT_BODY);

	if (request_get(request, FIELD_FLAGS) || !entry_size || !room || room % entry_size)
		return -EINVAL;
	put_gid(file->device, request);
	request_put(request, FIELD_OUT_NUMBER, 1);
	return 0;
}

int query_speed(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	if (!device->driver->port_speed)
		return -EOPNOTSUPP;
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	request_put(request, FIELD_OUT_NUMBER, device->driver->port_speed);
	return 0;
}
