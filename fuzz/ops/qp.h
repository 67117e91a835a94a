/* What every way of making a QP shares. */
#ifndef FUZZ_OPS_QP_H
#define FUZZ_OPS_QP_H

#include "fuzz/ops/queue_state.h"

extern const struct constant qp_types[], send_op_names[];

#define QP_ARGUMENTS                                                                   \
	OBJECT("pd", PD, USE_KERNEL_HOLDS), OBJECT("send_cq", CQ, USE_KERNEL_HOLDS),   \
		OBJECT("recv_cq", CQ, USE_OPTIONAL | USE_KERNEL_HOLDS),                \
		CHOICE("type", 8, qp_types, IBV_QPT_RC), NUMBER("max_send_wr", 32, 8), \
		NUMBER("max_recv_wr", 32, 8), NUMBER("max_send_sge", 32, 1),           \
		NUMBER("max_recv_sge", 32, 1), NUMBER("max_inline_data", 32, 0),       \
		NUMBER("sq_sig_all", 1, 0)
#define SRQ_ARGUMENT LATER_OBJECT("srq", SRQ, USE_KERNEL_HOLDS)
#define SEND_OPS FLAGS("send_ops", 64, send_op_names, 0)

/*
 * Fills @attr from QP_ARGUMENTS, SEND_OPS and SRQ_ARGUMENT, and says what must come of the call.
 * @mask has the bits of whatever else the op sets. False if the call is to be skipped.
 */
bool expect_qp_ex(struct step *step, struct ibv_qp_init_attr_ex *attr, uint32_t mask,
		  bool of_driver_type);
void qp_made(struct step *step, struct ibv_qp *qp, const struct ibv_qp_cap *granted, bool extended);
/* What qp_made() does for any QP, whatever its op's arguments. NULL if the call failed. */
struct qp_state *qp_track(struct step *step, struct ibv_qp *qp, const struct ibv_qp_cap *granted);

#endif
