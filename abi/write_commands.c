/* The write() commands of the uverbs core. */
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/ib_user_verbs.h>

#include "abi/tables.h"

#define MEMBER_SIZE(type, member) sizeof(((struct ib_uverbs_##type *)0)->member)
#define AT(type, member) offsetof(struct ib_uverbs_##type, member)
#define IN(type, member, field) REQUIRED(AT(type, member), field, SCALAR, MEMBER_SIZE(type, member))
#define OUT(type, member, field) \
	REQUIRED(AT(type, member), field, OUTPUT, MEMBER_SIZE(type, member))
/* A size of 0 stands for the whole reply. */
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
		REQUIRED(AT(request, max_send_wr), CAPACITY, INPUT,                               \
			 sizeof(struct ib_uverbs_qp_cap)),                                        \
		OUT(create_qp_resp, qp_handle, NEW_HANDLE), OUT(create_qp_resp, qpn, OUT_NUMBER), \
		REQUIRED(AT(create_qp_resp, max_send_wr), OUT_BODY, OUTPUT,                       \
			 sizeof(struct ib_uverbs_qp_cap))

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
	},
	{
		.name = "EX_CREATE_QP",
		.verb = VERB_CREATE_QP,
		.type = OBJECT_QP,
		.number = EXTENDED(CREATE_QP),
		SIZES(ex_create_qp, ex_create_qp_resp),
		.slots = SLOTS(QP_SLOTS(ex_create_qp), IN(ex_create_qp, create_flags, FLAGS)),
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
	{
		/* A provider whose queues are shared sends it with no work requests. */
		.name = "POST_SEND",
		.verb = VERB_RING_DOORBELL,
		.number = IB_USER_VERBS_CMD_POST_SEND,
		SIZES(post_send, post_send_resp),
		.slots = SLOTS(IN(post_send, qp_handle, HANDLE), IN(post_send, wr_count, ENTRIES),
			       WHOLE_REPLY),
	},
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
		.slots = SLOTS(IN(req_notify_cq, cq_handle, HANDLE)),
	},
	DESTROY(DESTROY_AH, AH, destroy_ah, ah_handle, 0),
	DESTROY(DEALLOC_PD, PD, dealloc_pd, pd_handle, 0),
	DESTROY(DEREG_MR, MR, dereg_mr, mr_handle, 0),
	DESTROY(DEALLOC_MW, MW, dealloc_mw, mw_handle, 0),
	DESTROY(DESTROY_CQ, CQ, destroy_cq, cq_handle, sizeof(struct ib_uverbs_destroy_cq_resp)),
	DESTROY(DESTROY_QP, QP, destroy_qp, qp_handle, sizeof(struct ib_uverbs_destroy_qp_resp)),
	{},
};
