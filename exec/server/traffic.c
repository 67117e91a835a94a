/* When each QP's work is done, and how long it is tried again. */
#include "exec/server/traffic.h"

#define FLIGHTS_IN_A_ROW 256
#define ENDLESS_RNR_RETRIES 7

/* A process here may be off its processor for far longer than a NIC's timers allow. */
#define LEAST_PATIENCE MILLISECONDS(500)
#define MOST_PATIENCE MILLISECONDS(3000)

/* A doorbell may be only a store, so the queues are looked at in *ticks*, which slow when idle. */
#define SHORTEST_TICK 20
#define LONGEST_TICK MILLISECONDS(1)

static uint64_t next_tick, tick_length = SHORTEST_TICK;
static uint64_t completed; /* flights that may have had to wait for a tick */

void traffic_adopt(struct qp *qp)
{
	struct sender *sender = POOL_NEW(struct sender);

	sender->qp = qp;
	sender->client = serving.client;
	sender->send_site = sender->receive_site = serving.call.site;
	sender->end = &sender->first;
	qp->network_data = sender;
}

void traffic_forget(struct qp *qp)
{
	struct sender *sender = qp->network_data;

	holds_drop(sender);
	sender->first = NULL;
	sender->end = &sender->first;
	sender->peer = NULL;
	sender->last_receive = 0;
}

static bool take_flight(struct sender *sender)
{
	static struct flight *spare;

	spare = spare ?: POOL_NEW(struct flight);
	if (!sender->qp->send_cq || !queue_take(sender->qp, &spare->work, false) ||
	    sender->client->is_gone)
		return false;
	spare->site = sender->send_site;
	spare->ah = sender->ah;
	sender->ah = 0;
	*sender->end = spare;
	sender->end = &spare->next;
	spare = NULL;
	return true;
}

/* The specification's table of min_rnr_timer doubles every two steps, and 0 is its longest. */
static uint64_t rnr_delay(unsigned int code)
{
	code = code ?: 32;
	return (code % 2 ? 15 : 10) * BIT(code / 2);
}

/* How long a flight that fails with @status goes on being tried. */
static uint64_t patience(const struct sender *sender, enum wc_status status)
{
	const struct ib_uverbs_query_qp_resp *own = &sender->qp->attributes;
	uint64_t time;

	if (status == WC_RNR_RETRY_EXC_ERR && own->rnr_retry && sender->peer) {
		if (own->rnr_retry == ENDLESS_RNR_RETRIES)
			return UINT64_MAX;
		return MAX(LEAST_PATIENCE,
			   own->rnr_retry * rnr_delay(sender->peer->attributes.min_rnr_timer));
	}
	if (status != WC_RETRY_EXC_ERR)
		return 0;
	/* 4.096 microseconds times a power of two */
	time = own->timeout ? (own->retry_cnt + 1) * (4ULL << (own->timeout & 31)) : MOST_PATIENCE;
	return MIN(MAX(time, LEAST_PATIENCE), MOST_PATIENCE);
}

static enum wc_status perform(struct sender *sender, struct flight *flight)
{
	struct qp *qp = sender->qp;
	enum wc_status status;

	flying = flight;
	flying_for = sender;
	status = qp->transport == IB_UVERBS_QPT_UD ? routes_send_datagram(qp, &flight->work) :
						     transport_perform(qp, &flight->work);
	sender->client->host->transfers++;
	if (!sender->peer)
		return status;
	sender_of(sender->peer)->client->host->transfers++;
	/* What was read from the queues of a process that is ending means nothing. */
	return status && sender_of(sender->peer)->client->is_gone ? WC_RETRY_EXC_ERR : status;
}

/* Returns whether it has completed. */
static bool try_flight(struct sender *sender, struct flight *flight)
{
	enum wc_status status = sender->qp->state == QP_ERR ? WC_WR_FLUSH_ERR : WC_SUCCESS;

	if (!status && !flight->has_met_points) {
		flight->has_met_points = true;
		status = incidents_at_flight(sender, flight);
		if (sender->held_until || sender->qp->object.dead)
			return false;
	}
	if (!status) {
		status = perform(sender, flight);
		if (status && !flight->first_try) {
			flight->first_try = loop_now();
			tick_length = SHORTEST_TICK;
		}
		if (status && loop_now() - flight->first_try < patience(sender, status))
			return false;
	}
	flying = flight;
	flying_for = sender;
	nic_finish(sender->qp, &flight->work, status);
	completed += !sender->is_rung || flight->first_try;
	return true;
}

static void fly(struct sender *sender)
{
	for (int i = 0; i < FLIGHTS_IN_A_ROW; i++) {
		if (!sender->first)
			take_flight(sender);
		if (!sender->first || !try_flight(sender, sender->first))
			return;
		sender->first = sender->first->next;
		if (!sender->first)
			sender->end = &sender->first;
	}
	take_flight(sender);
}

void traffic_run(struct qp *qp)
{
	struct sender *sender = qp->network_data;

	if (qp->object.dead || sender->client->is_gone)
		return;
	if (qp->state == QP_ERR)
		holds_drop(sender);
	if (!sender->held_until)
		fly(sender);
	flying = NULL;
	if (qp->object.dead)
		return;
	if (sender->held_until) {
		while (take_flight(sender))
			continue;
		holds_watch(sender);
	} else if (sender->first) {
		traffic_tend();
	}
	queue_flush_receives(qp);
}

/* Returns whether any may have work later. */
static bool visit_queues(const struct device *device)
{
	bool any = false;

	for_each_listed(qp, struct qp, &device->qps) {
		const struct sender *sender = qp->network_data;

		if ((qp->state != QP_RTS && qp->state != QP_ERR) || sender->client->is_gone ||
		    !(sender->first || nic_needs_polling(qp)))
			continue;
		any = true;
		nic_run(qp);
		if (device->removed)
			break;
	}
	return any;
}

static void tick(void *due)
{
	uint64_t start = loop_now(), before = completed;
	bool is_needed = false;

	if ((uintptr_t)due != next_tick)
		return;
	for_each_host(host) {
		serve(host, NULL);
		for_each_device(device)
			is_needed |= visit_queues(device);
		report_unmodelled();
	}
	next_tick = 0;
	tick_length = completed != before ? SHORTEST_TICK :
					    MIN(tick_length + tick_length / 8, LONGEST_TICK);
	/* Thousands of idle QPs must not take up the processor. */
	if (completed == before)
		tick_length = MAX(tick_length, 4 * (loop_now() - start));
	if (is_needed)
		traffic_tend();
}

void traffic_tend(void)
{
	uint64_t due = loop_now() + tick_length;

	if (next_tick && next_tick <= due)
		return;
	next_tick = due;
	loop_later(tick_length, tick, to_pointer(due));
}
