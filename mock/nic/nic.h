/*
 * The fake NIC's data path: traffic between the QPs of one device, or of a network.
 *
 * *Work* is a request that the NIC has taken from a queue. A provider's model either decodes it
 * from the WQE, or leaves the NIC to go by the executor's announcement (seam/work.h). Either way it
 * writes the CQE. Everything between is the same for all: keys are checked as the InfiniBand
 * specification says, bytes move through pins, a send waits for its receive as long as rnr_retry
 * says, and an error flushes the QP. Each QP's work is done in order, at the pace that it was
 * given.
 */
#ifndef MOCK_NIC_NIC_H
#define MOCK_NIC_NIC_H

#include "mock/uverbs/uverbs.h"

#define MAX_WQE_SGES 64
#define MAX_INLINE_BYTES 1024
#define GRH_BYTES 40 /* that come before a datagram in its receive */

/* Where a datagram goes, or where one has come from. */
struct address {
	uint16_t lid;
	bool is_global;
	uint8_t gid[16];
};

struct work {
	enum work_type type;
	struct posted_work *posted; /* NULL if it was not announced */
	uint64_t id;	 /* how many its queue gave before it, unless the provider sets another */
	uint32_t opcode; /* the provider's, for its completion */
	bool signalled, solicited;
	struct sge remote;   /* of a bind: the part of the MR */
	uint32_t window_key; /* to bind or to invalidate */
	uint32_t new_key;
	unsigned int access;
	uint64_t compare, operand; /* of an atomic */
	bool has_immediate;
	uint32_t immediate;	   /* as it is on the wire */
	uint32_t remote_qpn, qkey; /* of a datagram. A receive has its sender's number. */
	uint32_t remote_srqn;	   /* on XRC */
	struct address address;	   /* of a datagram, on a network */
	uint32_t ah_number;	   /* that stands for @address, if the WQE has only that */
	const uint8_t *grh;	   /* that the network has put before a datagram, or NULL */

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

struct fetched {
	struct work work;
	struct fetched *next;
};

/* On RoCE a datagram's completion has its kind of packet in place of a service level. */
static inline uint8_t service_level_of(const struct qp *qp, const struct work *work)
{
	const uint8_t over_ipv4 = 2;

	return work->grh && has_ethernet(qp->object.device) ? over_ipv4 : 0;
}

/* Only complete() is needed. */
struct queue_operations {
	bool rings_by_store;	   /* so every QP must be looked at for WQEs to decode */
	bool flushes_own_failures; /* work whose QP fails before it completes is only flushed */
	bool quiet_failures; /* an error is no solicited event, as the specification says it is */
	enum wc_status receive_fault; /* of a receive whose key is bad, if not WC_LOC_PROT_ERR */
	enum wc_status receive_too_short; /* likewise, if not WC_LOC_LEN_ERR */
	/* These decode the next WQE, if there is one. @work starts out zeroed up to its sges. */
	bool (*next_send)(struct qp *qp, struct work *work);
	bool (*next_receive)(struct qp *qp, struct work *work);
	/* For each announced request as it is taken, signalled or not: where its WQE lies. */
	void (*locate)(struct qp *qp, struct work *work);
	/*
	 * Writes the CQE of a receive, a signalled send or a failure. It may change the status to
	 * what this device would give. Returns whether the library must now report the work, which
	 * it may have to with no CQE, if flushing is the library's job.
	 */
	bool (*complete)(struct qp *qp, struct cq *cq, struct work *work);
	/* For WORK_BIND and WORK_INVALIDATE. */
	enum wc_status (*change_window)(struct qp *qp, const struct work *work);
	void (*reset)(struct qp *qp);

	/* For a network */
	uint32_t (*unpolled)(const struct cq *cq);
	/* May be left out. The library has asked for an event, by a store. */
	void (*notice_arming)(struct cq *cq);
};

/* announce.c */
extern const struct work_operations mock_work;

/* pace.c */
/* Does the work that has been posted to @qp, as far as its pace allows, or flushes it. */
void nic_run(struct qp *qp);
/* Completes a send as this device would. */
void nic_finish(struct qp *qp, struct work *work, enum wc_status status);
/* Whether it may have work that no system call will bring up, so that nic_progress() must. */
bool nic_needs_polling(const struct qp *qp);
void nic_progress(void);
/* Just before it is reset or destroyed. */
void nic_last_moment(struct qp *qp);
void nic_reset(struct qp *qp);

/* queues.c */
/* False if the queue is empty. */
bool queue_take(struct qp *qp, struct work *work, bool receive);
/* Reads all the receives that are posted for @qp, and leaves them to be used. */
const struct fetched *queue_fetch_receives(struct qp *qp);
/*
 * For a device that marks a resize with an entry. The library reads that at once, but counts it in
 * @consumed, its doorbell record, only at the next poll. No source says that it takes room
 * meanwhile.
 */
void queue_note_resize(struct cq *cq, uint32_t consumed);
uint32_t queue_unpolled(const struct cq *cq, uint32_t consumed);
/* For complete(), when the CQ is full. Returns false. */
bool queue_overrun(struct cq *cq);
void queue_complete(struct qp *qp, struct work *work, enum wc_status status);
/* Puts it in the error state. nic_run() then flushes it. */
void nic_break(struct qp *qp);
void queue_flush_receives(struct qp *qp);

/* transport.c */
enum wc_status transport_perform(struct qp *qp, struct work *work);
/* Whether the QP was in the error state before the work's turn to complete came. */
bool transport_failed_first(const struct qp *qp, const struct work *work, enum wc_status status);

/* dma.c */
/* The window that has @key's index; NULL if there is none. */
struct mw *nic_find_window(const struct device *device, uint32_t key);
/* False if @key is not that of a type 2 window in @qp's PD. */
bool nic_invalidate(const struct qp *qp, uint32_t key);

#endif
