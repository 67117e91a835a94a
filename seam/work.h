/*
 * Work in flight, as the executor and a backend speak of it.
 *
 * The executor *announces* each work request that a library has accepted. So a fake device can do
 * the work without reading that provider's WQEs, and only has to write its CQEs. It notes the
 * *outcome* in the announcement, to which the executor holds what the library later reports. The
 * executor also sets each QP's *pace*: how much of its work the device may do.
 */
#ifndef SEAM_WORK_H
#define SEAM_WORK_H

#include "base/util.h"

#define MAX_POSTED_SGES 8

/* As enum ibv_wc_status. */
enum wc_status {
	WC_SUCCESS = 0,
	WC_LOC_LEN_ERR = 1,
	WC_LOC_QP_OP_ERR = 2,
	WC_LOC_PROT_ERR = 4,
	WC_WR_FLUSH_ERR = 5,
	WC_MW_BIND_ERR = 6,
	WC_LOC_ACCESS_ERR = 8,
	WC_REM_INV_REQ_ERR = 9,
	WC_REM_ACCESS_ERR = 10,
	WC_REM_OP_ERR = 11,
	WC_RETRY_EXC_ERR = 12,
	WC_RNR_RETRY_EXC_ERR = 13,
	WC_RESP_TIMEOUT_ERR = 20,
	WC_GENERAL_ERR = 21,
};

enum work_type {
	WORK_MALFORMED,
	WORK_SEND,
	WORK_SEND_AND_INVALIDATE,
	WORK_WRITE,
	WORK_READ,
	WORK_BIND,
	WORK_INVALIDATE,
	WORK_COMPARE_AND_SWAP,
	WORK_FETCH_AND_ADD,
	WORK_RECEIVE,
};

static inline bool is_atomic(enum work_type type)
{
	return type == WORK_COMPARE_AND_SWAP || type == WORK_FETCH_AND_ADD;
}

/* Whether the requester's own memory is where the answer goes. */
static inline bool is_answered(enum work_type type)
{
	return type == WORK_READ || is_atomic(type);
}

struct sge {
	uint64_t address, length;
	uint32_t key;
};

struct outcome {
	bool done;
	bool due;	/* the library must now report it */
	bool malformed; /* its WQE, by the time that the device read it */
	enum wc_status status;
	uint32_t cq_handle, qp_number;
	/* Of a receive */
	uint32_t bytes, source_qp, immediate;
	bool has_immediate, is_write_imm;
};

struct posted_work {
	enum work_type type;
	uint64_t wr_id;
	bool signalled, solicited, is_inline, has_immediate;
	uint32_t immediate; /* as it is on the wire */
	struct sge remote;
	uint32_t remote_qpn, qkey, remote_srqn;
	uint32_t invalidated_key;
	uint64_t compare, operand;
	unsigned int count;
	struct sge sges[MAX_POSTED_SGES]; /* of inline data, only the lengths count */

	/* The backend's */
	struct outcome outcome;
	const void *peer;
	struct posted_work *next;
};

/* A kernel object, by the descriptor of its context. */
struct object_name {
	int fd;
	uint32_t handle;
};

enum pace_mode {
	PACE_FREE,
	PACE_PAUSED,	  /* it does nothing at all, while the library is posting */
	PACE_HELD,	  /* it starts no send, but still receives and flushes */
	PACE_LAST_MOMENT, /* likewise, until the request that resets or destroys the QP arrives */
};

struct pace {
	enum pace_mode mode;
	unsigned int sends;    /* that it does now, though it is held */
	enum wc_status status; /* with which the next send fails, if not 0 */
};

/* A real device needs none of this. */
struct work_operations {
	/* To a QP or an SRQ. @work outlives the program's use of it. */
	void (*announce)(struct object_name queue, struct posted_work *work);
	/* Does the work that this allows. Returns whether the QP is in the error state. */
	bool (*set_pace)(struct object_name qp, struct pace pace);
	/* A doorbell that no model reads has asked for an event. */
	void (*arm)(struct object_name cq, bool solicited_only);
	/* As the connection manager makes an iWARP QP ready to send. */
	void (*connect)(struct object_name qp, uint32_t peer);
	/* The QP, CQ, SRQ or WQ has a fatal error. With no such object, the port comes up. */
	void (*raise_event)(struct object_name object);
};

#define NO_HANDLE UINT32_MAX

#endif
