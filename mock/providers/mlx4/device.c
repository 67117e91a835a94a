/*
 * mlx4: the device. Its pages have fixed offsets. The older generation has an Ethernet port, and
 * the oldest has nothing to add to ABI 3.
 */
#include "mock/providers/mlx4/mlx4.h"

#define CLOCK_OFFSET (3 * PAGE_BYTES)

/* As in enum ibv_device_cap_flags, enum ibv_flow_flags and enum ibv_flow_spec_type. */
#define CHECKSUM_OFFLOADS (BIT(18) | BIT(26))
#define FLOW_DONT_TRAP BIT(1)
enum {
	SPEC_ETH = 0x20,
	SPEC_IB = 0x22,
	SPEC_IPV4 = 0x30,
	SPEC_TCP = 0x40,
	SPEC_UDP = 0x41,
};

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	uint32_t qps = 2 * MLX4_QPS;
	uint16_t blueflame = device_setting(device, SETTING_BLUEFLAME) ? 512 : 0;

	file->driver_data = POOL_NEW(struct mlx4_range);
	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	if (blueflame)
		file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	if (generation_is(device, GENERATION_OLDEST))
		return REPLY(request, (struct mlx4_ib_alloc_ucontext_resp_v3){ qps, blueflame,
									       blueflame ? 8 : 0 });
	return REPLY(request,
		     (struct mlx4_ib_alloc_ucontext_resp){ MLX4_USER_DEV_CAP_LARGE_CQE, qps,
							   blueflame, blueflame ? 8 : 0, 64 });
}

static int map_clock(struct uverbs_file *file, struct map_request *request)
{
	const struct map_entry *entry;

	if (request->offset != CLOCK_OFFSET || request->length != PAGE_BYTES)
		return -EINVAL;
	entry = map_entry_add(file, CLOCK_OFFSET, buffer_new(PAGE_BYTES));
	if (!entry)
		return -ENOMEM;
	request->buffer = entry->buffer;
	request->special = true;
	return 0;
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	reply->base.device_cap_flags |= CHECKSUM_OFFLOADS;
	REPLY(request,
	      (struct mlx4_uverbs_ex_query_device_resp){
		      .comp_mask = generation_is(device, GENERATION_NEWEST) ?
					   MLX4_IB_QUERY_DEV_RESP_MASK_CORE_CLOCK_OFFSET :
					   0,
		      .hca_core_clock_offset = device_setting(device, SETTING_DOORBELL_OFFSET),
		      .max_inl_recv_sz = 512,
	      });
}

/* mlx4_ib_probe(): WQs take an Ethernet port, and flows take steering that the device manages. */
static bool has_verb(const struct device *device, enum verb verb)
{
	if (verb == VERB_CREATE_WQ)
		return has_ethernet(device);
	return verb != VERB_CREATE_FLOW || !generation_is(device, GENERATION_OLDEST);
}

/* mlx4_ib_create_flow() and parse_flow_attr() */
static int make_flow(struct uobject *flow, const struct qp *qp,
		     const struct ib_uverbs_flow_attr *attr, struct uverbs_request *request)
{
	const struct ib_uverbs_flow_spec_hdr *spec = (const void *)(attr + 1);

	(void)flow, (void)qp, (void)request;
	if (attr->flags & ~FLOW_DONT_TRAP || (attr->flags && attr->type))
		return -EOPNOTSUPP;
	for (unsigned int i = 0; i < attr->num_of_specs; i++) {
		if (spec->type != SPEC_ETH && spec->type != SPEC_IB && spec->type != SPEC_IPV4 &&
		    spec->type != SPEC_TCP && spec->type != SPEC_UDP)
			return -EINVAL;
		spec = (const void *)((const char *)spec + spec->size);
	}
	return 0;
}

const struct driver driver_mlx4 = {
	.device_prefix = "mlx4_",
	.device_data_size = sizeof(uint32_t), /* the numbers that it has reserved for WQs */
	.hardware = { { 0x15b3, 0x1007, 4, LINK_INFINIBAND },
		      { .device = 0x1003, .link = LINK_ROCE },
		      { .device = 0x673c, .abi_version = 3 } },
	.limits = { (1 << 22) - 1, 16351, 32, 1024, MLX4_QPS,
		    QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) | QP_TYPE(RAW_PACKET) |
			    QP_TYPE(XRC_INI) | QP_TYPE(XRC_TGT),
		    .cq_flags = true },
	.window_types = BIT(1) | BIT(2),
	.pins_own_queues = true,
	.mac_based_gid = true,
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = plain_alloc_pd,
	.mmap = map_clock,
	.rereg_mr = plain_rereg_mr,
	.after_failure = plain_after_failure,
	.has_verb = has_verb,
	.create_cq = fake_mlx4_create_cq,
	.resize_cq = fake_mlx4_resize_cq,
	.create_qp = fake_mlx4_create_qp,
	.create_srq = fake_mlx4_create_srq,
	.create_wq = fake_mlx4_create_wq,
	.create_flow = make_flow,
	.queues = &mlx4_queues,
	.methods = { [VERB_MODIFY_WQ] = fake_mlx4_modify_wq,
		     [VERB_CREATE_RWQ_TABLE] = fake_mlx4_create_rwq_table },
};
