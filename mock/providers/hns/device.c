/* hns: the newest generation is HIP09, and the others are HIP08. */
#include <rdma/hns-abi.h>

#include "mock/providers/hns/hns.h"

#define DIRECT_WQE_BYTES (64 << 10)
#define MIN_WQES 8
#define MIN_CQES 64
#define SGES_IN_WQE 2
#define HIP08_INLINE_BYTES 32
#define MAX_SERVICE_LEVEL 7
#define CONGESTION_TYPES 0xf
#define DOORBELL_RECORDS (HNS_ROCE_QP_CAP_RQ_RECORD_DB | HNS_ROCE_QP_CAP_SQ_RECORD_DB)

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
	reply->base.max_srq_wr = device->driver->limits.max_wr;
	reply->base.max_srq_sge = device->driver->limits.max_sge;
}

/* hns_roce_rereg_user_mr() */
static int rereg(struct mr *mr, unsigned int flags, const struct mr_attr *attr)
{
	return mr->holder.revoked ? -EINVAL : plain_rereg_mr(mr, flags, attr);
}

static bool has_verb(const struct device *device, enum verb verb)
{
	return verb != VERB_OPEN_XRCD || is_hip09(device);
}

/* hns_roce_create_ah() */
static int make_ah(struct ah *ah, struct uverbs_request *request)
{
	if (!is_hip09(ah->object.device))
		return -EOPNOTSUPP;
	if (ah->attr.sl > MAX_SERVICE_LEVEL)
		return -EINVAL;
	return REPLY(request, (struct hns_roce_ib_create_ah_resp){ .dmac = { 2, 0, 0, 0, 0, 1 },
								   .priority = ah->attr.sl });
}

/* set_cq_param(): the size that it reports is the ring's mask. */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct hns_roce_ib_create_cq ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.cqe_size != 32 && ucmd.cqe_size != 64)
		return -EINVAL;
	cq->entry_size = ucmd.cqe_size;
	cq->entries = power_of_two_above(MAX(cq->entries, MIN_CQES)) - 1;
	return REPLY(request,
		     (struct hns_roce_ib_create_cq_resp){ cq->number, HNS_ROCE_CQ_FLAG_RECORD_DB });
}

/* proc_rq_sge(): on HIP08 the library adds an SGE that ends the list. */
static uint32_t max_receive_sges(const struct device *device)
{
	return power_of_two_above(device->driver->limits.max_sge + !is_hip09(device));
}

/* set_srq_basic_param() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct device *device = srq->object.device;

	if (srq->type == IB_UVERBS_SRQT_TM)
		return -EOPNOTSUPP;
	if (srq->entries > device->driver->limits.max_wr || !srq->max_sge ||
	    srq->max_sge > max_receive_sges(device))
		return -EINVAL;
	srq->entries = power_of_two_above(srq->entries);
	srq->max_sge = power_of_two_above(srq->max_sge);
	return REPLY(request,
		     (struct hns_roce_ib_create_srq_resp){
			     srq->number, is_hip09(device) ? HNS_ROCE_RSP_SRQ_CAP_RECORD_DB : 0 });
}

/* set_rq_size() and set_user_sq_size() */
static int grant_capacity(struct qp *qp)
{
	const struct device *device = qp->object.device;
	const struct limits *limits = &device->driver->limits;
	uint32_t in_wqe = qp->type == IB_UVERBS_QPT_UD ? 0 : SGES_IN_WQE, extended;
	struct ib_uverbs_qp_cap *cap = &qp->capacity;

	if (MAX(cap->max_send_wr, cap->max_recv_wr) > limits->max_wr ||
	    cap->max_send_sge > limits->max_sge || cap->max_recv_sge > max_receive_sges(device))
		return -EINVAL;
	if (cap->max_recv_wr) {
		cap->max_recv_wr = power_of_two_above(MAX(cap->max_recv_wr, MIN_WQES));
		cap->max_recv_sge = power_of_two_above(cap->max_recv_sge);
	} else {
		cap->max_recv_sge = 0;
	}
	if (cap->max_inline_data)
		cap->max_inline_data =
			MIN(power_of_two_above(cap->max_inline_data),
			    is_hip09(device) ? limits->max_inline : HIP08_INLINE_BYTES);
	/* update_inline_data(): inline data may fill the room of the SGEs. */
	extended = power_of_two_above(MAX(cap->max_send_sge, in_wqe) - in_wqe);
	if (is_hip09(device))
		cap->max_inline_data = MAX(cap->max_inline_data, MAX(extended, in_wqe) * SGE_BYTES);
	return 0;
}

/* set_congest_type() */
static int check_congestion(const struct qp *qp, const struct uverbs_request *request)
{
	struct hns_roce_ib_create_qp ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.comp_mask & ~HNS_ROCE_CREATE_QP_MASK_CONGEST_TYPE)
		return -EOPNOTSUPP;
	if (!ucmd.comp_mask || ucmd.cong_type_flags == HNS_ROCE_CREATE_QP_FLAGS_DCQCN)
		return 0;
	if (ucmd.cong_type_flags > HNS_ROCE_CREATE_QP_FLAGS_DIP)
		return -EINVAL;
	return is_hip09(qp->object.device) && qp->type != IB_UVERBS_QPT_UD ? 0 : -EOPNOTSUPP;
}

/* check_qp_state() */
static int check_state(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)qp;
	(void)mask;
	return *state == QP_SQD ? -EINVAL : 0;
}

/* hns_roce_create_qp_common(): the capabilities, and the key of the direct page. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	struct hns_roce_ib_create_qp_resp reply = { DOORBELL_RECORDS };
	int error = grant_capacity(qp) ?: check_congestion(qp, request);

	if (qp->type != IB_UVERBS_QPT_RC && !is_hip09(device))
		return -EOPNOTSUPP;
	if (error)
		return error;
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
	.limits = { 1 << 22, 1 << 15, 64, 1024, 1 << 20,
		    QP_TYPE(RC) | QP_TYPE(UD) | QP_TYPE(XRC_INI) | QP_TYPE(XRC_TGT),
		    .own_capacities = true },
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = plain_alloc_pd,
	.rereg_mr = rereg,
	.after_failure = plain_after_failure,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.modify_qp = check_state,
	.create_srq = make_srq,
	.create_ah = make_ah,
	.has_verb = has_verb,
	.queues = &hns_queues,
};
