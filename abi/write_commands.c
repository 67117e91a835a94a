/* The write() commands of the uverbs core. */
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/ib_user_verbs.h>

#include "abi/tables.h"

#define MEMBER_SIZE(type, member) sizeof(((struct ib_uverbs_##type *)0)->member)
#define AT(type, member) offsetof(struct ib_uverbs_##type, member)
#define IN(type, member, field) REQUIRED(AT(type, member), field, SCALAR, MEMBER_SIZE(type, member))
#define OUT(type, member, field) \
	REQUIRED(AT(type, member), field, OUTPUT, MEMBER_SIZE(type, member))
/* A size of 0 stands for all that follows in the request, or for the whole reply. */
#define THE_REST(type, member) REQUIRED(AT(type, member), BODY, INPUT, 0)
#define WHOLE_REPLY REQUIRED(0, OUT_BODY, OUTPUT, 0)

#define EXTENDED(command) (IB_USER_VERBS_CMD_FLAG_EXTENDED | IB_USER_VERBS_EX_CMD_##command)
#define SIZES(request, reply)                               \
	.request_size = sizeof(struct ib_uverbs_##request), \
	.reply_size = sizeof(struct ib_uverbs_##reply)

#define DESTROY(command, what, request, handle, reply_bytes)                                     \
	{                                                                                        \
		.name = #command, .verb = VERB_DESTROY, .type = OBJECT_##what,                   \
		.number = IB_USER_VERBS_CMD_##command,                                           \
		.request_size = sizeof(struct ib_uverbs_##request), .reply_size = (reply_bytes), \
		.slots = SLOTS(IN(request, handle, HANDLE), WHOLE_REPLY),                        \
	}

#define CQ_SLOTS(request)                                                             \
	IN(request, user_handle, USER_HANDLE), IN(request, cqe, ENTRIES),             \
		IN(request, comp_vector, VECTOR), IN(request, comp_channel, CHANNEL), \
		OUT(create_cq_resp, cq_handle, NEW_HANDLE), OUT(create_cq_resp, cqe, OUT_LENGTH)

#define QP_SLOTS(request)                                                                         \
	IN(request, user_handle, USER_HANDLE), IN(request, pd_handle, PD),                        \
		IN(request, send_cq_handle, SEND_CQ), IN(request, recv_cq_handle, RECV_CQ),       \
		IN(request, sq_sig_all, SIGNAL_ALL), IN(request, qp_type, TYPE),                  \
		IN(request, pd_handle, XRCD), IN(request, srq_handle, SRQ),                       \
		IN(request, is_srq, INDEX),                                                       \
		REQUIRED(AT(request, max_send_wr), CAPACITY, INPUT,                               \
			 sizeof(struct ib_uverbs_qp_cap)),                                        \
		OUT(create_qp_resp, qp_handle, NEW_HANDLE), OUT(create_qp_resp, qpn, OUT_NUMBER), \
		REQUIRED(AT(create_qp_resp, max_send_wr), OUT_BODY, OUTPUT,                       \
			 sizeof(struct ib_uverbs_qp_cap))

/* create_qp() in the kernel. An XRC target has its domain in the PD's place. */
static field_set unused_by_qp(const struct uverbs_request *request)
{
	uint64_t type = request_get(request, FIELD_TYPE);
	field_set unused = FIELD_BIT(FIELD_INDEX) | FIELD_BIT(FIELD_MASK);
	struct ib_uverbs_qp_cap capacity;

	request_read(request, FIELD_CAPACITY, &capacity, sizeof(capacity));
	if (!request_get(request, FIELD_INDEX))
		unused |= FIELD_BIT(FIELD_SRQ);
	if (!request_get(request, FIELD_MASK))
		unused |= FIELD_BIT(FIELD_RWQ_TABLE);
	else
		unused |= FIELD_BIT(FIELD_RECV_CQ) |
			  (capacity.max_send_wr ? 0 : FIELD_BIT(FIELD_SEND_CQ));
	if (type == IB_UVERBS_QPT_XRC_TGT)
		return unused | FIELD_BIT(FIELD_PD) | FIELD_BIT(FIELD_SEND_CQ) |
		       FIELD_BIT(FIELD_RECV_CQ);
	return unused | FIELD_BIT(FIELD_XRCD) |
	       (type == IB_UVERBS_QPT_XRC_INI ? FIELD_BIT(FIELD_RECV_CQ) : 0);
}

#define SRQ_SLOTS(request)                                                                   \
	IN(request, user_handle, USER_HANDLE), IN(request, pd_handle, PD),                   \
		IN(request, max_wr, ENTRIES), IN(request, max_sge, MAX_SGE),                 \
		IN(request, srq_limit, LIMIT), OUT(create_srq_resp, srq_handle, NEW_HANDLE), \
		OUT(create_srq_resp, max_wr, OUT_LENGTH),                                    \
		OUT(create_srq_resp, max_sge, OUT_MAX_SGE), OUT(create_srq_resp, srqn, OUT_NUMBER)

static field_set unused_by_srq(const struct uverbs_request *request)
{
	uint64_t type = request_get(request, FIELD_TYPE);

	return (type == IB_UVERBS_SRQT_XRC ? 0 : FIELD_BIT(FIELD_XRCD)) |
	       (type == IB_UVERBS_SRQT_TM ? 0 : FIELD_BIT(FIELD_MAX_TAGS)) |
	       (type == IB_UVERBS_SRQT_BASIC ? FIELD_BIT(FIELD_RECV_CQ) : 0);
}

/* The work requests, if there are any, follow where a driver's data would. */
#define POST(command, what, request, handle)                                                  \
	{                                                                                     \
		.name = #command, .verb = VERB_##what, .number = IB_USER_VERBS_CMD_##command, \
		SIZES(request, request##_resp),                                               \
		.slots = SLOTS(IN(request, handle, HANDLE), IN(request, wr_count, ENTRIES),   \
			       REQUIRED(0, BODY, INPUT, 0), WHOLE_REPLY),                     \
	}

#define MULTICAST(command, request)                                                                \
	{                                                                                          \
		.name = #command, .verb = VERB_##command, .number = IB_USER_VERBS_CMD_##command,   \
		.request_size = sizeof(struct ib_uverbs_##request),                                \
		.slots =                                                                           \
			SLOTS(IN(request, qp_handle, HANDLE), IN(request, mlid, LID),              \
			      REQUIRED(AT(request, gid), BODY, INPUT, MEMBER_SIZE(request, gid))), \
	}

#define EX_DESTROY(command, what, request, handle, ...)                                          \
	{                                                                                        \
		.name = "EX_" #command, .verb = VERB_DESTROY, .type = OBJECT_##what,             \
		.number = EXTENDED(command), .request_size = sizeof(struct ib_uverbs_##request), \
		.slots = SLOTS(IN(request, handle, HANDLE), ##__VA_ARGS__),                      \
	}

/* The extended command starts with the plain one. */
#define MODIFY_QP_SLOTS                                                           \
	IN(modify_qp, qp_handle, HANDLE), IN(modify_qp, attr_mask, FLAGS),        \
		REQUIRED(0, BODY, INPUT, sizeof(struct ib_uverbs_modify_qp)),     \
		IN(modify_qp, qp_state, STATE), IN(modify_qp, dest_qp_num, PEER), \
		IN(modify_qp, qp_access_flags, ACCESS), IN(modify_qp, port_num, PORT)

const struct uverbs_command uverbs_write_commands[] = {
	{
		.name = "REG_MR",
		.verb = VERB_REG_MR,
		.type = OBJECT_MR,
		.number = IB_USER_VERBS_CMD_REG_MR,
		SIZES(reg_mr, reg_mr_resp),
		.slots = SLOTS(IN(reg_mr, start, ADDRESS), IN(reg_mr, length, LENGTH),
			       IN(reg_mr, hca_va, IOVA), IN(reg_mr, pd_handle, PD),
			       IN(reg_mr, access_flags, ACCESS),
			       OUT(reg_mr_resp, mr_handle, NEW_HANDLE),
			       OUT(reg_mr_resp, lkey, OUT_LKEY), OUT(reg_mr_resp, rkey, OUT_RKEY)),
	},
	{
		.name = "REREG_MR",
		.verb = VERB_REREG_MR,
		.number = IB_USER_VERBS_CMD_REREG_MR,
		SIZES(rereg_mr, rereg_mr_resp),
		.slots = SLOTS(IN(rereg_mr, mr_handle, HANDLE), IN(rereg_mr, flags, FLAGS),
			       IN(rereg_mr, start, ADDRESS), IN(rereg_mr, length, LENGTH),
			       IN(rereg_mr, hca_va, IOVA), IN(rereg_mr, pd_handle, PD),
			       IN(rereg_mr, access_flags, ACCESS),
			       OUT(rereg_mr_resp, lkey, OUT_LKEY),
			       OUT(rereg_mr_resp, rkey, OUT_RKEY)),
	},
	{
		.name = "ALLOC_PD",
		.verb = VERB_ALLOC_PD,
		.type = OBJECT_PD,
		.number = IB_USER_VERBS_CMD_ALLOC_PD,
		SIZES(alloc_pd, alloc_pd_resp),
		.slots = SLOTS(OUT(alloc_pd_resp, pd_handle, NEW_HANDLE)),
	},
	{
		.name = "ALLOC_MW",
		.verb = VERB_ALLOC_MW,
		.type = OBJECT_MW,
		.number = IB_USER_VERBS_CMD_ALLOC_MW,
		SIZES(alloc_mw, alloc_mw_resp),
		.slots = SLOTS(IN(alloc_mw, pd_handle, PD), IN(alloc_mw, mw_type, TYPE),
			       OUT(alloc_mw_resp, mw_handle, NEW_HANDLE),
			       OUT(alloc_mw_resp, rkey, OUT_RKEY)),
	},
	{
		.name = "GET_CONTEXT",
		.verb = VERB_GET_CONTEXT,
		.number = IB_USER_VERBS_CMD_GET_CONTEXT,
		SIZES(get_context, get_context_resp),
		.slots = SLOTS(OUT(get_context_resp, async_fd, NEW_FD),
			       OUT(get_context_resp, num_comp_vectors, OUT_NUMBER)),
	},
	{
		.name = "QUERY_DEVICE",
		.verb = VERB_QUERY_DEVICE,
		.number = IB_USER_VERBS_CMD_QUERY_DEVICE,
		SIZES(query_device, query_device_resp),
		.slots = SLOTS(WHOLE_REPLY),
	},
	{
		.name = "EX_QUERY_DEVICE",
		.verb = VERB_QUERY_DEVICE,
		.number = EXTENDED(QUERY_DEVICE),
		SIZES(ex_query_device, query_device_resp),
		.slots = SLOTS(IN(ex_query_device, comp_mask, FLAGS), WHOLE_REPLY),
	},
	{
		.name = "QUERY_PORT",
		.verb = VERB_QUERY_PORT,
		.number = IB_USER_VERBS_CMD_QUERY_PORT,
		SIZES(query_port, query_port_resp),
		.slots = SLOTS(IN(query_port, port_num, PORT), WHOLE_REPLY),
	},
	{
		.name = "CREATE_CQ",
		.verb = VERB_CREATE_CQ,
		.type = OBJECT_CQ,
		.number = IB_USER_VERBS_CMD_CREATE_CQ,
		SIZES(create_cq, create_cq_resp),
		.slots = SLOTS(CQ_SLOTS(create_cq)),
	},
	{
		.name = "EX_CREATE_CQ",
		.verb = VERB_CREATE_CQ,
		.type = OBJECT_CQ,
		.number = EXTENDED(CREATE_CQ),
		SIZES(ex_create_cq, ex_create_cq_resp),
		.slots = SLOTS(CQ_SLOTS(ex_create_cq), IN(ex_create_cq, flags, FLAGS)),
	},
	{
		.name = "CREATE_QP",
		.verb = VERB_CREATE_QP,
		.type = OBJECT_QP,
		.number = IB_USER_VERBS_CMD_CREATE_QP,
		SIZES(create_qp, create_qp_resp),
		.slots = SLOTS(QP_SLOTS(create_qp)),
		.unused = unused_by_qp,
	},
	{
		.name = "EX_CREATE_QP",
		.verb = VERB_CREATE_QP,
		.type = OBJECT_QP,
		.number = EXTENDED(CREATE_QP),
		SIZES(ex_create_qp, ex_create_qp_resp),
		.slots = SLOTS(QP_SLOTS(ex_create_qp), IN(ex_create_qp, create_flags, FLAGS),
			       IN(ex_create_qp, comp_mask, MASK),
			       IN(ex_create_qp, rwq_ind_tbl_handle, RWQ_TABLE)),
		.unused = unused_by_qp,
	},
	{
		.name = "MODIFY_QP",
		.verb = VERB_MODIFY_QP,
		.number = IB_USER_VERBS_CMD_MODIFY_QP,
		.request_size = sizeof(struct ib_uverbs_modify_qp),
		.slots = SLOTS(MODIFY_QP_SLOTS),
	},
	{
		.name = "EX_MODIFY_QP",
		.verb = VERB_MODIFY_QP,
		.number = EXTENDED(MODIFY_QP),
		.request_size = sizeof(struct ib_uverbs_modify_qp),
		.slots = SLOTS(MODIFY_QP_SLOTS),
	},
	/* A provider whose queues are shared sends these with no work requests. */
	POST(POST_SEND, RING_DOORBELL, post_send, qp_handle),
	POST(POST_RECV, POST_RECV, post_recv, qp_handle),
	POST(POST_SRQ_RECV, POST_SRQ_RECV, post_srq_recv, srq_handle),
	{
		.name = "QUERY_QP",
		.verb = VERB_QUERY_QP,
		.number = IB_USER_VERBS_CMD_QUERY_QP,
		SIZES(query_qp, query_qp_resp),
		.slots = SLOTS(IN(query_qp, qp_handle, HANDLE), WHOLE_REPLY),
	},
	{
		.name = "CREATE_AH",
		.verb = VERB_CREATE_AH,
		.type = OBJECT_AH,
		.number = IB_USER_VERBS_CMD_CREATE_AH,
		SIZES(create_ah, create_ah_resp),
		.slots = SLOTS(IN(create_ah, pd_handle, PD), IN(create_ah, attr.port_num, PORT),
			       REQUIRED(AT(create_ah, attr), BODY, INPUT,
					sizeof(struct ib_uverbs_ah_attr)),
			       OUT(create_ah_resp, ah_handle, NEW_HANDLE)),
	},
	{
		.name = "CREATE_COMP_CHANNEL",
		.verb = VERB_OPEN_CHANNEL,
		.number = IB_USER_VERBS_CMD_CREATE_COMP_CHANNEL,
		SIZES(create_comp_channel, create_comp_channel_resp),
		.slots = SLOTS(OUT(create_comp_channel_resp, fd, NEW_FD)),
	},
	{
		.name = "REQ_NOTIFY_CQ",
		.verb = VERB_ARM_CQ,
		.number = IB_USER_VERBS_CMD_REQ_NOTIFY_CQ,
		.request_size = sizeof(struct ib_uverbs_req_notify_cq),
		.slots = SLOTS(IN(req_notify_cq, cq_handle, HANDLE),
			       IN(req_notify_cq, solicited_only, FLAGS)),
	},
	{
		.name = "RESIZE_CQ",
		.verb = VERB_RESIZE_CQ,
		.number = IB_USER_VERBS_CMD_RESIZE_CQ,
		SIZES(resize_cq, resize_cq_resp),
		.slots = SLOTS(IN(resize_cq, cq_handle, HANDLE), IN(resize_cq, cqe, ENTRIES),
			       OUT(resize_cq_resp, cqe, OUT_LENGTH)),
	},
	{
		.name = "EX_MODIFY_CQ",
		.verb = VERB_MODIFY_CQ,
		.number = EXTENDED(MODIFY_CQ),
		.request_size = sizeof(struct ib_uverbs_ex_modify_cq),
		.slots = SLOTS(IN(ex_modify_cq, cq_handle, HANDLE),
			       IN(ex_modify_cq, attr_mask, MASK),
			       IN(ex_modify_cq, attr.cq_count, ENTRIES),
			       IN(ex_modify_cq, attr.cq_period, LIMIT)),
	},
	{
		.name = "POLL_CQ",
		.verb = VERB_POLL_CQ,
		.cannot_fail = true,
		.number = IB_USER_VERBS_CMD_POLL_CQ,
		SIZES(poll_cq, poll_cq_resp),
		.slots = SLOTS(IN(poll_cq, cq_handle, HANDLE), IN(poll_cq, ne, ENTRIES),
			       WHOLE_REPLY),
	},
	{
		.name = "CREATE_SRQ",
		.verb = VERB_CREATE_SRQ,
		.type = OBJECT_SRQ,
		.number = IB_USER_VERBS_CMD_CREATE_SRQ,
		SIZES(create_srq, create_srq_resp),
		.slots = SLOTS(SRQ_SLOTS(create_srq)),
	},
	{
		.name = "CREATE_XSRQ",
		.verb = VERB_CREATE_SRQ,
		.type = OBJECT_SRQ,
		.number = IB_USER_VERBS_CMD_CREATE_XSRQ,
		SIZES(create_xsrq, create_srq_resp),
		.slots = SLOTS(SRQ_SLOTS(create_xsrq), IN(create_xsrq, srq_type, TYPE),
			       IN(create_xsrq, max_num_tags, MAX_TAGS),
			       IN(create_xsrq, xrcd_handle, XRCD),
			       IN(create_xsrq, cq_handle, RECV_CQ)),
		.unused = unused_by_srq,
	},
	{
		.name = "MODIFY_SRQ",
		.verb = VERB_MODIFY_SRQ,
		.number = IB_USER_VERBS_CMD_MODIFY_SRQ,
		.request_size = sizeof(struct ib_uverbs_modify_srq),
		.slots = SLOTS(IN(modify_srq, srq_handle, HANDLE), IN(modify_srq, attr_mask, FLAGS),
			       IN(modify_srq, max_wr, ENTRIES), IN(modify_srq, srq_limit, LIMIT)),
	},
	{
		.name = "QUERY_SRQ",
		.verb = VERB_QUERY_SRQ,
		.number = IB_USER_VERBS_CMD_QUERY_SRQ,
		SIZES(query_srq, query_srq_resp),
		.slots = SLOTS(IN(query_srq, srq_handle, HANDLE), WHOLE_REPLY),
	},
	{
		.name = "OPEN_XRCD",
		.verb = VERB_OPEN_XRCD,
		.type = OBJECT_XRCD,
		.number = IB_USER_VERBS_CMD_OPEN_XRCD,
		SIZES(open_xrcd, open_xrcd_resp),
		.slots = SLOTS(IN(open_xrcd, fd, FD), IN(open_xrcd, oflags, FLAGS),
			       OUT(open_xrcd_resp, xrcd_handle, NEW_HANDLE)),
	},
	{
		.name = "OPEN_QP",
		.verb = VERB_OPEN_QP,
		.type = OBJECT_QP,
		.number = IB_USER_VERBS_CMD_OPEN_QP,
		SIZES(open_qp, create_qp_resp),
		.slots = SLOTS(IN(open_qp, user_handle, USER_HANDLE), IN(open_qp, pd_handle, XRCD),
			       IN(open_qp, qpn, PEER), IN(open_qp, qp_type, TYPE),
			       OUT(create_qp_resp, qp_handle, NEW_HANDLE),
			       OUT(create_qp_resp, qpn, OUT_NUMBER)),
	},
	MULTICAST(ATTACH_MCAST, attach_mcast),
	MULTICAST(DETACH_MCAST, detach_mcast),
	{
		.name = "EX_CREATE_WQ",
		.verb = VERB_CREATE_WQ,
		.type = OBJECT_WQ,
		.number = EXTENDED(CREATE_WQ),
		SIZES(ex_create_wq, ex_create_wq_resp),
		.slots = SLOTS(
			IN(ex_create_wq, user_handle, USER_HANDLE), IN(ex_create_wq, wq_type, TYPE),
			IN(ex_create_wq, pd_handle, PD), IN(ex_create_wq, cq_handle, RECV_CQ),
			IN(ex_create_wq, max_wr, ENTRIES), IN(ex_create_wq, max_sge, MAX_SGE),
			IN(ex_create_wq, create_flags, FLAGS),
			OUT(ex_create_wq_resp, response_length, OUT_REPLY_LENGTH),
			OUT(ex_create_wq_resp, wq_handle, NEW_HANDLE),
			OUT(ex_create_wq_resp, max_wr, OUT_LENGTH),
			OUT(ex_create_wq_resp, max_sge, OUT_MAX_SGE),
			OUT(ex_create_wq_resp, wqn, OUT_NUMBER)),
	},
	{
		.name = "EX_MODIFY_WQ",
		.verb = VERB_MODIFY_WQ,
		.number = EXTENDED(MODIFY_WQ),
		.request_size = sizeof(struct ib_uverbs_ex_modify_wq),
		.slots = SLOTS(IN(ex_modify_wq, wq_handle, HANDLE),
			       IN(ex_modify_wq, attr_mask, FLAGS),
			       IN(ex_modify_wq, wq_state, STATE)),
	},
	{
		.name = "EX_CREATE_RWQ_IND_TBL",
		.verb = VERB_CREATE_RWQ_TABLE,
		.type = OBJECT_RWQ_TABLE,
		.number = EXTENDED(CREATE_RWQ_IND_TBL),
		SIZES(ex_create_rwq_ind_table, ex_create_rwq_ind_table_resp),
		.slots = SLOTS(IN(ex_create_rwq_ind_table, log_ind_tbl_size, ENTRIES),
			       THE_REST(ex_create_rwq_ind_table, wq_handles),
			       OUT(ex_create_rwq_ind_table_resp, response_length, OUT_REPLY_LENGTH),
			       OUT(ex_create_rwq_ind_table_resp, ind_tbl_handle, NEW_HANDLE),
			       OUT(ex_create_rwq_ind_table_resp, ind_tbl_num, OUT_NUMBER)),
	},
	{
		.name = "EX_CREATE_FLOW",
		.verb = VERB_CREATE_FLOW,
		.type = OBJECT_FLOW,
		.number = EXTENDED(CREATE_FLOW),
		SIZES(create_flow, create_flow_resp),
		.slots = SLOTS(IN(create_flow, qp_handle, HANDLE), THE_REST(create_flow, flow_attr),
			       OUT(create_flow_resp, flow_handle, NEW_HANDLE)),
	},
	EX_DESTROY(DESTROY_FLOW, FLOW, destroy_flow, flow_handle),
	EX_DESTROY(DESTROY_RWQ_IND_TBL, RWQ_TABLE, ex_destroy_rwq_ind_table, ind_tbl_handle),
	EX_DESTROY(DESTROY_WQ, WQ, ex_destroy_wq, wq_handle,
		   OUT(ex_destroy_wq_resp, response_length, OUT_REPLY_LENGTH),
		   OUT(ex_destroy_wq_resp, events_reported, OUT_BODY)),
	DESTROY(CLOSE_XRCD, XRCD, close_xrcd, xrcd_handle, 0),
	DESTROY(DESTROY_SRQ, SRQ, destroy_srq, srq_handle,
		sizeof(struct ib_uverbs_destroy_srq_resp)),
	DESTROY(DESTROY_AH, AH, destroy_ah, ah_handle, 0),
	DESTROY(DEALLOC_PD, PD, dealloc_pd, pd_handle, 0),
	DESTROY(DEREG_MR, MR, dereg_mr, mr_handle, 0),
	DESTROY(DEALLOC_MW, MW, dealloc_mw, mw_handle, 0),
	DESTROY(DESTROY_CQ, CQ, destroy_cq, cq_handle, sizeof(struct ib_uverbs_destroy_cq_resp)),
	DESTROY(DESTROY_QP, QP, destroy_qp, qp_handle, sizeof(struct ib_uverbs_destroy_qp_resp)),
	{},
};
