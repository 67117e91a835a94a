/* hns: the newest generation is HIP09, and the others are HIP08. */
#include <rdma/hns-abi.h>

#include "mock/providers/driver.h"

#define DIRECT_WQE_BYTES (64 << 10)
#define MIN_WQES 8
#define CONGESTION_TYPES 0xf
#define DOORBELL_RECORDS (HNS_ROCE_QP_CAP_RQ_RECORD_DB | HNS_ROCE_QP_CAP_SQ_RECORD_DB)

static bool is_hip09(const struct device *device)
{
	return generation_is(device, GENERATION_NEWEST);
}

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	static const uint32_t configs[] = { HNS_ROCE_RSP_EXSGE_FLAGS |
						    HNS_ROCE_RSP_CQE_INLINE_FLAGS,
					    HNS_ROCE_RSP_RQ_INLINE_FLAGS, 0 };
	const struct limits *limits = &device->driver->limits;

	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, (struct hns_roce_ib_alloc_ucontext_resp){
				      .qp_tab_size = limits->qps,
				      .cqe_size = is_hip09(device) ? 64 : 32,
				      .srq_tab_size = limits->qps,
				      .config = configs[device_setting(device, SETTING_GENERATION)],
				      .max_inline_data = is_hip09(device) ? limits->max_inline : 0,
				      .congest_type = is_hip09(device) ? CONGESTION_TYPES : 0,
			      });
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	(void)request;
	reply->base.hw_ver = is_hip09(device) ? 0x130 : 0x100;
}

/* hns_roce_rereg_user_mr() */
static int rereg(struct mr *mr, unsigned int flags, const struct mr_attr *attr)
{
	return mr->holder.revoked ? -EINVAL : plain_rereg_mr(mr, flags, attr);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	return REPLY(request,
		     (struct hns_roce_ib_create_cq_resp){ cq->number, HNS_ROCE_CQ_FLAG_RECORD_DB });
}

/* hns_roce_create_qp_common(): the capabilities, and the key of the direct page. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	struct hns_roce_ib_create_qp_resp reply = { DOORBELL_RECORDS };

	/* set_rq_size() */
	if (qp->capacity.max_recv_wr) {
		qp->capacity.max_recv_wr =
			power_of_two_above(MAX(qp->capacity.max_recv_wr, MIN_WQES));
		qp->capacity.max_recv_sge = power_of_two_above(MAX(qp->capacity.max_recv_sge, 1));
	} else {
		qp->capacity.max_recv_sge = 0;
	}
	if (is_hip09(device) && device_setting(device, SETTING_BLUEFLAME))
		reply = (struct hns_roce_ib_create_qp_resp){
			DOORBELL_RECORDS | HNS_ROCE_QP_CAP_DIRECT_WQE,
			uobject_offer(&qp->object, DIRECT_WQE_BYTES, OFFER_REGISTERS)
		};
	return REPLY(request, reply);
}

const struct driver driver_hns = {
	.device_prefix = "hns_",
	.hardware = { { 0x19e5, 0xa228, 1, LINK_ROCE },
		      { .device = 0xa222 },
		      { .device = 0xa222 } },
	.limits = { 1 << 22, 1 << 15, 64, 1024, 1 << 20, QP_TYPE(RC) | QP_TYPE(UD) },
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = plain_alloc_pd,
	.rereg_mr = rereg,
	.after_failure = plain_after_failure,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
