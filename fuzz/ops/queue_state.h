/*
 * What the ops know of CQs, QPs and SRQs.
 *
 * Work reaches a queue in one of two ways. A connection waits for each request (connection.h), and
 * work in flight is left to complete later (flight.h). No CQ serves both.
 */
#ifndef FUZZ_OPS_QUEUE_STATE_H
#define FUZZ_OPS_QUEUE_STATE_H

#include "fuzz/helpers/qp.h"
#include "fuzz/ops/compat.h"

struct cq_state {
	bool extended;
	uint64_t fields;    /* that an extended one gives */
	int reserved;	    /* entries, for completions that may yet come */
	bool foreign;	    /* it has had work that is not in flight */
	unsigned int users; /* QPs that are connected */
	bool stale;	    /* it may hold completions that nobody waits for */
	/* For work in flight */
	bool tracked;
	bool polling;  /* between ibv_start_poll() and ibv_end_poll() */
	bool spent;    /* that poll has failed, or found no more */
	bool outlived; /* see FACT_OUTLIVED */
	int taken;     /* reserved entries that are free once the poll ends */
	int dropped;   /* and those that are free once it has been found empty */
};

/* The requests in flight that a queue has not been seen to finish, oldest first. */
struct work_queue {
	struct request_in_flight *oldest, *newest;
	unsigned int outstanding;
	const struct cq_state *polled_by; /* the CQ that gave its latest completion */
	unsigned int max_wr, max_sge;	  /* as granted */
	bool oversized; /* it has taken a request with more SGEs, and so with more than its room */
};

struct qp_state {
	struct object *pd, *send_cq, *recv_cq, *srq; /* NULL where its type has none */
	struct ibv_qp_cap capacity;		     /* as asked for */
	bool extended;				     /* it has the ibv_wr_*() calls */
	uint64_t send_ops;
	bool connected, was_connected;
	bool misstated; /* a move failed after the kernel had made it, so qp->state is behind */
	/* For work in flight */
	enum ibv_qp_type transport; /* the type whose attributes and work it takes; 0 for none */
	uint32_t number, max_inline;
	bool signals_all, ready, was_ready;
	struct object *peer;
	enum pace_mode pace;
	struct work_queue sends, receives;
};

struct srq_state {
	enum ibv_srq_type type;
	struct object *cq, *xrcd; /* or NULL */
	uint32_t number;	  /* of an XRC one */
	uint32_t limit;		  /* as it was last set */
	struct work_queue receives;
};

static inline struct qp_state *state_of(const struct object *qp)
{
	return qp->resource->state;
}

static inline struct cq_state *cq_state_of(const struct object *cq)
{
	return cq->resource->state;
}

static inline struct local_port chosen_port(void)
{
	return (struct local_port){ seam.backend->host->port, seam.backend->host->gid_index };
}

static inline struct srq_state *srq_state_of(const struct object *srq)
{
	return srq->resource->state;
}

/* An object on a parent domain uses its allocators, and not every provider counts it. */
static inline void depend_on_domain(struct object *made, struct object *pd)
{
	if (pd->facts & FACT(PARENT_DOMAIN))
		model_link(made, pd, USE_NEEDS);
}

/* False, and the call is to be skipped, if the device has no active port. */
static inline bool find_own_address(struct step *step, struct ibv_context *context,
				    struct ibv_ah_attr *address)
{
	return !skip_if(step,
			!seam.backend->host->port ||
				CALL_UNFAULTED(own_address(context, chosen_port(), address)),
			"the device has no active port");
}

#define OWN_ADDRESS_IN_C(context)         \
	"struct ibv_ah_attr $.address;\n" \
	"NEED(!own_address(" context ", PORT, &$.address));\n"

static inline bool is_iwarp(const struct object *object)
{
	return ((struct ibv_context *)object->context->pointer)->device->transport_type ==
	       IBV_TRANSPORT_IWARP;
}

#endif
