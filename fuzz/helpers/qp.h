/* Moving QPs from state to state, and connecting them. */
#ifndef FUZZ_HELPERS_QP_H
#define FUZZ_HELPERS_QP_H

#include <endian.h>
#include <errno.h>
#include <stdbool.h>

#include <infiniband/verbs.h>

struct local_port {
	uint8_t number, gid_index;
};

/* Two RC QPs of one context, or one that is its own peer. */
struct qp_pair {
	struct ibv_qp *client, *server;
};

/* The address of the port itself, so that no packet leaves the host. Gives 0 or an errno. */
static inline int own_address(struct ibv_context *context, struct local_port port,
			      struct ibv_ah_attr *address)
{
	struct ibv_port_attr attr;
	int error = ibv_query_port(context, port.number, &attr);

	if (error)
		return error;
	*address = (struct ibv_ah_attr){ .dlid = attr.lid, .port_num = port.number };
	if (attr.link_layer != IBV_LINK_LAYER_ETHERNET && !(attr.flags & IBV_QPF_GRH_REQUIRED))
		return 0;
	address->is_global = 1;
	address->grh.sgid_index = port.gid_index;
	address->grh.hop_limit = 1;
	return ibv_query_gid(context, port.number, port.gid_index, &address->grh.dgid) ?
		       errno ?: EINVAL :
		       0;
}

/* For the answer to a datagram that @address has sent to itself, over IPv6 if it has a GRH. */
static inline struct ibv_ah *answer_address(struct ibv_pd *pd, const struct ibv_ah_attr *address)
{
	struct ibv_wc wc = { .slid = address->dlid,
			     .wc_flags = address->is_global ? IBV_WC_GRH : 0 };
	struct ibv_grh grh = { .version_tclass_flow = htobe32(6 << 28),
			       .next_hdr = 17 /* UDP */,
			       .sgid = address->grh.dgid,
			       .dgid = address->grh.dgid };

	return ibv_create_ah_from_wc(pd, &wc, &grh, address->port_num);
}

/* What the step up to @state needs, by ibv_modify_qp(3). No other needs more than the state. */
static inline int needed_attributes(enum ibv_qp_type type, enum ibv_qp_state from,
				    enum ibv_qp_state state)
{
	bool ud = type == IBV_QPT_UD, rc = type == IBV_QPT_RC, target = type == IBV_QPT_XRC_RECV;
	const int masks[] = {
		0,
		IBV_QP_PKEY_INDEX | IBV_QP_PORT | (ud ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS),
		(ud ? 0 : IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN) |
			(rc || target ? IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER : 0),
		IBV_QP_SQ_PSN | (target ? IBV_QP_TIMEOUT : 0) |
			(rc || type == IBV_QPT_XRC_SEND ?
				 IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
					 IBV_QP_MAX_QP_RD_ATOMIC :
				 0),
	};

	if (state != from + 1 || state > IBV_QPS_RTS)
		return IBV_QP_STATE;
	return IBV_QP_STATE | (type != IBV_QPT_RAW_PACKET ? masks[state] :
			       state == IBV_QPS_INIT	  ? IBV_QP_PORT :
							    0);
}

/* A send that finds no receive fails at once, and a lost packet within a second. */
static inline struct ibv_qp_attr usual_attributes(enum ibv_qp_state state,
						  const struct ibv_qp *peer,
						  const struct ibv_ah_attr *address)
{
	return (struct ibv_qp_attr){
		.qp_state = state,
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = peer->qp_num,
		.qp_access_flags = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE,
		.ah_attr = *address,
		.max_rd_atomic = 1,
		.max_dest_rd_atomic = 1,
		.min_rnr_timer = 1,
		.port_num = address->port_num,
		.timeout = 16,
		.retry_cnt = 3,
	};
}

static inline int move_qp(struct ibv_qp *qp, enum ibv_qp_state state, const struct ibv_qp *peer,
			  const struct ibv_ah_attr *address)
{
	struct ibv_qp_attr attr = usual_attributes(state, peer, address);

	return ibv_modify_qp(qp, &attr, needed_attributes(qp->qp_type, qp->state, state));
}

static inline int reset_qp(struct ibv_qp *qp)
{
	return ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RESET }, IBV_QP_STATE);
}

/* From RESET up to @last, with what a QP of type @transport needs. */
static inline int start_qp(struct ibv_qp *qp, enum ibv_qp_type transport, enum ibv_qp_state last,
			   const struct ibv_qp *peer, const struct ibv_ah_attr *address,
			   int rnr_retry)
{
	struct ibv_qp_attr attr = usual_attributes(IBV_QPS_INIT, peer, address);
	int error = 0;

	attr.qp_access_flags |= IBV_ACCESS_REMOTE_ATOMIC;
	attr.rnr_retry = rnr_retry;
	for (; attr.qp_state <= last && !error; attr.qp_state++)
		error = ibv_modify_qp(
			qp, &attr, needed_attributes(transport, attr.qp_state - 1, attr.qp_state));
	return error;
}

static inline int move_both(struct qp_pair pair, enum ibv_qp_state state)
{
	struct ibv_qp_attr attr = { .qp_state = state };

	return ibv_modify_qp(pair.client, &attr, IBV_QP_STATE) ?:
		       ibv_modify_qp(pair.server, &attr, IBV_QP_STATE);
}

static inline int bring_up(struct ibv_qp *qp, const struct ibv_qp *peer,
			   const struct ibv_ah_attr *address)
{
	int error = 0;

	for (enum ibv_qp_state state = IBV_QPS_INIT; state <= IBV_QPS_RTS && !error; state++)
		error = move_qp(qp, state, peer, address);
	return error;
}

static inline int connect_pair(struct qp_pair pair, struct local_port port)
{
	struct ibv_ah_attr address;
	int error = move_both(pair, IBV_QPS_RESET);

	error = error ?: own_address(pair.client->context, port, &address);
	error = error ?: bring_up(pair.server, pair.client, &address);
	return error || pair.client == pair.server ? error :
						     bring_up(pair.client, pair.server, &address);
}

#endif
