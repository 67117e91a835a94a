/*
 * The data path: ibv_post_send() and its like are inline, and call through the context's `ops`.
 * Ours take their place there. They tell the server of a post at once, and where it came from.
 * exec/server/traffic.h says what a hold is.
 */
#include <infiniband/verbs.h>

#include "exec/client/gate.h"

#define BULK_BYTES (16 << 10)
#define TOLD_OF_EACH_SITE 2
#define MAX_TOLD 32 /* of sends, and of receives; each send may cost the length of a hold */
/* After so many, a post is taken to have the stack that the last from its caller had. */
#define POSTS_WITH_STACKS 512

static struct {
	const struct ibv_device *_Atomic device;
	struct ibv_context_ops ops;
} originals[16];

struct told {
	_Atomic site_t sites[MAX_TOLD];
	atomic_uint count;
};

static struct told told_sends, told_receives;
static atomic_uint posts;
static atomic_bool is_holding;
static atomic_flag is_patching;

static const struct ibv_context_ops *ops_of(const struct ibv_context *context)
{
	size_t i = 0;

	while (originals[i].device != context->device)
		i++;
	return &originals[i].ops;
}

static site_t site_of_post(const void *caller)
{
	static PER_THREAD struct {
		const void *caller;
		site_t site;
	} recent[4];
	__auto_type entry = &recent[(hash_mix(0, (uintptr_t)caller) >> 32) % ARRAY_SIZE(recent)];
	struct passage passage;

	if (entry->caller == caller && posts >= POSTS_WITH_STACKS)
		return entry->site;
	passage = gate_enter();
	entry->caller = caller;
	entry->site = site_here();
	posts += posts < POSTS_WITH_STACKS;
	gate_leave(passage);
	return entry->site;
}

static bool is_to_be_told(struct told *told, site_t site)
{
	unsigned int count = told->count, times = 0;

	if (count == MAX_TOLD)
		return false;
	for (unsigned int i = 0; i < count; i++)
		times += told->sites[i] == site;
	if (times >= TOLD_OF_EACH_SITE ||
	    !atomic_compare_exchange_strong(&told->count, &count, count + 1))
		return false;
	told->sites[count] = site;
	return true;
}

static void tell(const struct ibv_context *context, struct exchange *exchange)
{
	struct fake_file file = fake_file(context->cmd_fd);

	exchange->call.fd = file.fd;
	exchange->call.inode = file.inode;
	if (file.inode)
		link_call(exchange);
}

/*
 * Waiting gives the server this processor, which is the quickest way for one short message. Long
 * ones go faster as a stream, where the doorbell cannot fail.
 */
static bool is_bulk(const struct ibv_qp *qp, const struct ibv_send_wr *wr)
{
	return wr && wr->num_sge > 0 && wr->sg_list->length >= BULK_BYTES &&
	       qp->state == IBV_QPS_RTS && !board->fault_count;
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad)
{
	const struct ibv_ah *ah = wr && qp->qp_type == IBV_QPT_UD ? wr->wr.ud.ah : NULL;
	struct post post;
	int result;

	if (grave_is_used(qp, "QP") || grave_is_used(ah, "address handle")) {
		*bad = wr;
		return EINVAL;
	}
	post = (struct post){ site_of_post(__builtin_return_address(0)), is_bulk(qp, wr) };
	if (is_to_be_told(&told_sends, post.site)) {
		tell(qp->context,
		     CALL(POST, .site = post.site, .values = { qp->handle, true, (uintptr_t)ah }));
		is_holding = true;
	}
	posting = &post;
	result = ops_of(qp->context)->post_send(qp, wr, bad);
	posting = NULL;
	if (!post.has_rung)
		tell(qp->context, CALL(RING, .has_no_reply = post.is_bulk, .site = post.site,
				       .values = { qp->handle }));
	return result;
}

static int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad)
{
	site_t site;

	if (grave_is_used(qp, "QP")) {
		*bad = wr;
		return EINVAL;
	}
	if (told_receives.count < MAX_TOLD) {
		site = site_of_post(__builtin_return_address(0));
		if (is_to_be_told(&told_receives, site))
			tell(qp->context, CALL(POST, .site = site, .values = { qp->handle }));
	}
	return ops_of(qp->context)->post_recv(qp, wr, bad);
}

static int post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad)
{
	if (!grave_is_used(srq, "SRQ"))
		return ops_of(srq->context)->post_srq_recv(srq, wr, bad);
	*bad = wr;
	return EINVAL;
}

/* The device is a process too, and may need this processor. */
static int poll_cq(struct ibv_cq *cq, int room, struct ibv_wc *completions)
{
	int count;

	if (grave_is_used(cq, "CQ"))
		return -EINVAL;
	if (is_holding && atomic_exchange(&is_holding, false))
		tell(cq->context, CALL(POLL, .site = NO_SITE));
	count = ops_of(cq->context)->poll_cq(cq, room, completions);
	if (!count)
		RAW(sched_yield, 0);
	return count;
}

static int req_notify_cq(struct ibv_cq *cq, int solicited_only)
{
	int result = grave_is_used(cq, "CQ") ?
			     EINVAL :
			     ops_of(cq->context)->req_notify_cq(cq, solicited_only);

	if (!result)
		tell(cq->context,
		     CALL(ARM, .has_no_reply = true, .site = NO_SITE, .values = { cq->handle }));
	return result;
}

void posts_check_ah(const void *ah)
{
	if (is_holding && ah && gate_is_open())
		link_call(CALL(DROP_AH, .values = { (uintptr_t)ah }));
}

void posts_watch(struct ibv_context *context)
{
	while (atomic_flag_test_and_set(&is_patching))
		RAW(sched_yield, 0);
	for (size_t i = 0; i < ARRAY_SIZE(originals) && context->ops.post_send != post_send; i++) {
		if (originals[i].device && originals[i].device != context->device)
			continue;
		originals[i].ops = context->ops;
		originals[i].device = context->device;
		context->ops.post_send = post_send;
		context->ops.post_recv = post_recv;
		context->ops.post_srq_recv = post_srq_recv;
		context->ops.poll_cq = poll_cq;
		context->ops.req_notify_cq = req_notify_cq;
	}
	atomic_flag_clear(&is_patching);
}

void posts_after_fork(void)
{
	told_sends.count = told_receives.count = 0;
	is_holding = false;
	atomic_flag_clear(&is_patching);
}
