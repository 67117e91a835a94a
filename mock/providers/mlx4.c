/* mlx4. Its pages have fixed offsets. The oldest generation has nothing to add to ABI 3. */
#include <rdma/mlx4-abi.h>

#include "mock/providers/driver.h"

#define CLOCK_OFFSET (3 * PAGE_BYTES)

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	uint32_t qps = device->driver->limits.qps;
	uint16_t blueflame = device_setting(device, SETTING_BLUEFLAME) ? 512 : 0;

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
	(void)reply;
	REPLY(request,
	      (struct mlx4_uverbs_ex_query_device_resp){
		      .comp_mask = generation_is(device, GENERATION_NEWEST) ?
					   MLX4_IB_QUERY_DEV_RESP_MASK_CORE_CLOCK_OFFSET :
					   0,
		      .hca_core_clock_offset = device_setting(device, SETTING_DOORBELL_OFFSET),
		      .max_inl_recv_sz = 512,
	      });
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	if (cq->flags & ~IB_UVERBS_CQ_FLAGS_TIMESTAMP_COMPLETION)
		return -EINVAL;
	cq->entries = power_of_two_above(cq->entries + 1) - 1;
	return plain_create_cq(cq, request);
}

/* set_rq_size() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	(void)request;
	if (!qp->capacity.max_recv_wr || !qp->capacity.max_recv_sge)
		return -EINVAL;
	qp->capacity.max_recv_wr = power_of_two_above(qp->capacity.max_recv_wr);
	qp->capacity.max_recv_sge = power_of_two_above(qp->capacity.max_recv_sge);
	return 0;
}

const struct driver driver_mlx4 = {
	.device_prefix = "mlx4_",
	.hardware = { { 0x15b3, 0x1007, 4, LINK_INFINIBAND },
		      { .device = 0x1003 },
		      { .device = 0x673c, .abi_version = 3 } },
	.limits = { (1 << 22) - 1, 16351, 32, 1024, 1 << 18,
		    QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) | QP_TYPE(RAW_PACKET),
		    .cq_flags = true },
	.window_types = BIT(1) | BIT(2),
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = plain_alloc_pd,
	.mmap = map_clock,
	.rereg_mr = plain_rereg_mr,
	.after_failure = plain_after_failure,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
