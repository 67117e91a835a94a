/*
 * The fake NIC's data path: traffic between the QPs of one device.
 *
 * A provider turns the entries of its queues into *work*, and completions back into entries of its
 * CQs. Everything between is the same for all: keys are checked as the InfiniBand specification
 * says, bytes move through pins, and an error flushes the QP. Work is done at once, in order.
 */
#ifndef MOCK_NIC_H
#define MOCK_NIC_H

#include "mock/uverbs/uverbs.h"

#define MAX_WQE_SGES 64
#define MAX_INLINE_BYTES 1024
#define GRH_BYTES 40 /* that come before a datagram in its receive */

/* As enum ibv_wc_status. */
enum wc_status {
	WC_SUCCESS = 0,
	WC_LOC_LEN_ERR = 1,
	WC_LOC_QP_OP_ERR = 2,
	WC_LOC_PROT_ERR = 4,
	WC_WR_FLUSH_ERR = 5,
	WC_MW_BIND_ERR = 6,
	WC_REM_INV_REQ_ERR = 9,
	WC_REM_ACCESS_ERR = 10,
	WC_REM_OP_ERR = 11,
	WC_RETRY_EXC_ERR = 12,
	WC_RNR_RETRY_EXC_ERR = 13,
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

struct sge {
	uint64_t address, length;
	uint32_t key;
};

struct work {
	enum work_type type;
	uint64_t id;	 /* the provider's, for its completion */
	uint32_t opcode; /* likewise */
	bool signalled;
	struct sge remote;   /* of a bind: the part of the MR */
	uint32_t window_key; /* to bind or to invalidate */
	uint32_t new_key;
	unsigned int access;
	uint64_t compare, operand; /* of an atomic */
	bool has_immediate;
	uint32_t immediate;	   /* as it is on the wire */
	uint32_t remote_qpn, qkey; /* of a datagram */

	/* The outcome */
	enum wc_status status;
	uint32_t bytes;
	bool invalidated; /* of a receive: the sender has invalidated @window_key */

	bool is_write_imm; /* of a receive: a write has used it up, to deliver its immediate data */

	bool is_inline;
	size_t count; /* of sges, or of inline bytes */
	union {
		struct sge sges[MAX_WQE_SGES];
		uint8_t data[MAX_INLINE_BYTES]; /* of a bind: the provider's own entry */
	};
};

struct queue_operations {
	bool rings_by_store;	      /* so every QP must be looked at for new work */
	bool flushes_own_failures;    /* work whose QP fails before it completes is only flushed */
	enum wc_status receive_fault; /* of a receive whose key is bad */
	enum wc_status receive_too_short;
	/* These take the next entry, if there is one. @work starts out zeroed up to its sges.
	 */
	bool (*next_send)(struct qp *qp, struct work *work);
	bool (*next_receive)(struct qp *qp, struct work *work);
	void (*complete)(struct qp *qp, struct cq *cq, const struct work *work);
	/* For WORK_BIND and WORK_INVALIDATE. */
	enum wc_status (*change_window)(struct qp *qp, const struct work *work);
	void (*reset)(struct qp *qp);
};

/* Does the work that has been posted to @qp, or flushes it. */
void nic_run(struct qp *qp);
/* Whether work can be posted without a system call, so that nic_progress() must find it. */
bool nic_needs_polling(const struct device *device);
void nic_progress(void);

/* The window that has @key's index; NULL if there is none. */
struct mw *nic_find_window(const struct device *device, uint32_t key);
/* False if @key is not that of a type 2 window in @qp's PD. */
bool nic_invalidate(const struct qp *qp, uint32_t key);

#endif
