/* Posting a work request through the provider's own code, and polling for its completion. */
#include <time.h>

#include "fuzz/ops/connection.h"

static const struct {
	uint64_t send_op;
	enum ibv_wc_opcode completion;
} opcodes[] = {
	[IBV_WR_RDMA_WRITE] = { IBV_QP_EX_WITH_RDMA_WRITE, IBV_WC_RDMA_WRITE },
	[IBV_WR_SEND] = { IBV_QP_EX_WITH_SEND, IBV_WC_SEND },
	[IBV_WR_RDMA_READ] = { IBV_QP_EX_WITH_RDMA_READ, IBV_WC_RDMA_READ },
	[IBV_WR_LOCAL_INV] = { IBV_QP_EX_WITH_LOCAL_INV, IBV_WC_LOCAL_INV },
	[IBV_WR_BIND_MW] = { IBV_QP_EX_WITH_BIND_MW, IBV_WC_BIND_MW },
	[IBV_WR_SEND_WITH_INV] = { IBV_QP_EX_WITH_SEND_WITH_INV, IBV_WC_SEND },
	[IBV_WR_DRIVER1] = { UINT64_MAX, IBV_WC_DRIVER1 },
};

bool request_is_possible(struct step *step, const struct object *qp, const struct request *request)
{
	const struct qp_state *state = state_of(qp);
	const struct ibv_cq *cq = state->send_cq->pointer;

	return !skip_if(step, request->through_wr_calls && !state->extended,
			"the QP was made without send_ops") &&
	       !skip_if(step, !(state->send_ops & opcodes[request->wr.opcode].send_op),
			"the QP's send_ops leave this one out") &&
	       !skip_if(step, cq_state_of(state->send_cq)->reserved >= cq->cqe,
			"the CQ has no room for the completion");
}

static int post(struct ibv_qp *qp, struct request *request)
{
	if (request->post)
		return request->post(qp, request);
	if (request->type_1_bind) {
		request->type_1_bind->wr_id = request->wr.wr_id;
		request->type_1_bind->send_flags = request->wr.send_flags;
		return ibv_bind_mw(qp, request->wr.bind_mw.mw, request->type_1_bind);
	}
	return (request->through_wr_calls ? post_with_wr_calls : post_send)(qp, &request->wr);
}

/* An extended CQ gives only what it was asked for, so byte_len and wc_flags stay 0. */
static int poll_once(const struct object *cq, struct ibv_wc *completion)
{
	struct ibv_cq_ex *extended = cq->pointer;
	int error;

	if (!cq_state_of(cq)->extended)
		return ibv_poll_cq(cq->pointer, 1, completion);
	error = ibv_start_poll(extended, &(struct ibv_poll_cq_attr){});
	if (error)
		return error == ENOENT ? 0 : -1;
	*completion = (struct ibv_wc){ .wr_id = extended->wr_id, .status = extended->status };
	if (!completion->status)
		completion->opcode = ibv_wc_read_opcode(extended);
	ibv_end_poll(extended);
	return 1;
}

/* A receive's id is its record's address. They complete in the order in which they were posted. */
static void file_completion(struct connection *connection, const struct ibv_wc *completion)
{
	struct receive *receive = connection->receives;

	if (!connection->send_done && completion->wr_id == connection->send_id) {
		connection->send_done = true;
		connection->send_completion = *completion;
		return;
	}
	while (receive && receive->done)
		receive = receive->next;
	verify(receive && completion->wr_id == (uintptr_t)receive, "wr_id of a completion");
	receive->done = true;
	receive->completion = *completion;
}

static uint64_t milliseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000ULL + time.tv_nsec / 1000000;
}

static void wait_for(struct connection *connection, const struct object *cq, const bool *done)
{
	uint64_t deadline =
		seam.backend->poll_timeout_ms ? milliseconds() + seam.backend->poll_timeout_ms : 0;

	seam.backend->progress();
	while (!*done) {
		struct ibv_wc completion = {};
		int count = CALL_UNFAULTED(poll_once(cq, &completion));

		verify(count >= 0, "result of polling");
		if (count) {
			TRACE("completion: %s",
			      completion.status ? error_name(COMPLETION_ERROR(completion.status)) :
						  "ok");
			file_completion(connection, &completion);
		} else if (!deadline || milliseconds() > deadline) {
			finding_assert_fatal(FINDING(NO_COMPLETION),
					     "a work request was posted, but its CQ stays empty");
		}
	}
}

struct receive *receive_take(struct connection *connection)
{
	const struct object *cq = state_of(connection->server)->recv_cq;
	struct receive *receive = connection->receives;

	wait_for(connection, cq, &receive->done);
	connection->receives = receive->next;
	connection->receive_count--;
	cq_state_of(cq)->reserved--;
	return receive;
}

void receives_drop(struct connection *connection)
{
	cq_state_of(state_of(connection->server)->recv_cq)->reserved -=
		(int)connection->receive_count;
	connection->receives = NULL;
	connection->receive_count = 0;
}

int request_perform(struct step *step, struct connection *connection, const struct object *qp,
		    struct request *request)
{
	const struct ibv_wc *completion = &connection->send_completion;
	unsigned int faults = current->faults_fired;
	int error;

	request->wr.wr_id = ++connection->send_id;
	request->wr.send_flags |= IBV_SEND_SIGNALED;
	BIND("post", "%s", request->through_wr_calls ? "post_with_wr_calls" : "post_send");
	BIND("send_flags", "IBV_SEND_SIGNALED%s",
	     request->wr.send_flags & IBV_SEND_INLINE ? " | IBV_SEND_INLINE" : "");
	if (device_does_work())
		BIND("wait", " ?: wait_for_send($link.%s)",
		     qp == connection->client ? "client" : "server");
	else
		BIND("wait", "%s", "");

	unsure_if(step, !state_of(qp)->capacity.max_send_wr ||
				request->wr.num_sge > (int)state_of(qp)->capacity.max_send_sge);
	if (request->through_wr_calls && !state_of(qp)->capacity.max_send_wr)
		step->facts |= FACT(QUEUE_FULL);
	/* Nothing ever leaves such a queue. */
	unsure_if(step, !device_does_work());
	error = CALL(step, post(qp->pointer, request));
	if (error && current->faults_fired != faults) {
		note(FINDING_WORK_STAYS_POSTED,
		     "the doorbell failed, but the request is in the queue and may yet run");
		connection->state = CONNECTION_LOST;
	}
	if (error || !device_does_work())
		return error;
	connection->send_done = false;
	wait_for(connection, state_of(qp)->send_cq, &connection->send_done);
	verify(connection->state == CONNECTION_READY || completion->status == IBV_WC_WR_FLUSH_ERR,
	       "status of flushed work");
	verify(completion->status || completion->opcode == opcodes[request->wr.opcode].completion,
	       "opcode of a completion");
	return completion->status ? COMPLETION_ERROR(completion->status) : 0;
}
