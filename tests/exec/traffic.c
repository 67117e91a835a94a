/* An ordinary RDMA program that checks its own traffic. Its argument names the kind. */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ACCESS (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)
#define GRH_BYTES sizeof(struct ibv_grh)
#define QKEY 0x11223344
#define REFUSED IBV_WC_GENERAL_ERR
#define SEND_ID 77
#define SLOTS 4
#define SLOT_BYTES 128
#define TIMEOUT_SECONDS 20
#define UNTOUCHED 0xee

#define CHECK(condition) check(condition, #condition, __LINE__)

static struct ibv_context *context;
static struct ibv_pd *pd;
static struct ibv_mr *mr;
static struct ibv_comp_channel *channel;
static struct ibv_cq *send_cq, *recv_cq;
static struct ibv_ah_attr address = { .port_num = 1, .is_global = 1, .grh.hop_limit = 1 };
static struct ibv_qp *qps[4];
static size_t qp_count;

/* A receive's wr_id is the index of its slot. */
static struct {
	uint64_t counter[2], fetched;
	uint8_t source[SLOT_BYTES], slots[SLOTS][SLOT_BYTES];
} memory;

static void check(bool condition, const char *text, int line)
{
	if (!condition) {
		fprintf(stderr, "traffic.c:%d: not true: %s\n", line, text);
		_Exit(9);
	}
}

static struct ibv_qp *create_qp(enum ibv_qp_type type, struct ibv_srq *srq)
{
	struct ibv_qp_init_attr init = {
		.send_cq = send_cq,
		.recv_cq = recv_cq,
		.srq = srq,
		.cap = { SLOTS, SLOTS, 1, 1, 0 },
		.qp_type = type,
	};
	struct ibv_qp *qp = ibv_create_qp(pd, &init);

	CHECK(qp);
	return qps[qp_count++] = qp;
}

static void destroy_qps(void)
{
	while (qp_count)
		CHECK(!ibv_destroy_qp(qps[--qp_count]));
}

static void bring_to_rts(struct ibv_qp *qp, uint32_t dest_qp_num)
{
	static const int ud_masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY,
		[IBV_QPS_RTS] = IBV_QP_SQ_PSN,
	};
	static const int rc_masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
		[IBV_QPS_RTR] = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
		[IBV_QPS_RTS] = IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC,
	};
	const int *masks = qp->qp_type == IBV_QPT_UD ? ud_masks : rc_masks;
	struct ibv_qp_attr attr = {
		.port_num = 1,
		.qkey = QKEY,
		.qp_access_flags = ACCESS,
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = dest_qp_num,
		.ah_attr = address,
		.max_rd_atomic = 1,
		.max_dest_rd_atomic = 1,
	};

	for (attr.qp_state = IBV_QPS_INIT; attr.qp_state <= IBV_QPS_RTS; attr.qp_state++)
		CHECK(!ibv_modify_qp(qp, &attr, IBV_QP_STATE | masks[attr.qp_state]));
}

/* Returns a new RC QP that is connected to @server. */
static struct ibv_qp *client_of(struct ibv_qp *server)
{
	struct ibv_qp *client = create_qp(IBV_QPT_RC, NULL);

	bring_to_rts(server, client->qp_num);
	bring_to_rts(client, server->qp_num);
	return client;
}

static struct ibv_wc next_wc(struct ibv_cq *cq)
{
	time_t deadline = time(NULL) + TIMEOUT_SECONDS;
	struct ibv_wc wc;
	int count;

	while (!(count = ibv_poll_cq(cq, 1, &wc)))
		CHECK(time(NULL) < deadline);
	CHECK(count == 1);
	return wc;
}

static void post_recv(struct ibv_qp *qp, int slot)
{
	struct ibv_sge sge = { (uintptr_t)memory.slots[slot], SLOT_BYTES, mr->lkey };
	struct ibv_recv_wr *bad, wr = { .wr_id = slot, .sg_list = &sge, .num_sge = 1 };

	memset(memory.slots[slot], UNTOUCHED, SLOT_BYTES);
	CHECK(!(qp->srq ? ibv_post_srq_recv(qp->srq, &wr, &bad) : ibv_post_recv(qp, &wr, &bad)));
}

/* Posts @wr with one SGE, and waits for it. If the library refuses it, the status is REFUSED. */
static struct ibv_wc post_send(struct ibv_qp *qp, struct ibv_send_wr wr, void *data, size_t length)
{
	struct ibv_sge sge = { (uintptr_t)data, length, mr->lkey };
	struct ibv_send_wr *bad;
	struct ibv_wc wc;

	wr.wr_id = SEND_ID;
	wr.sg_list = &sge;
	wr.num_sge = 1;
	wr.send_flags = IBV_SEND_SIGNALED;
	if (ibv_post_send(qp, &wr, &bad))
		return (struct ibv_wc){ .status = REFUSED };
	wc = next_wc(send_cq);
	CHECK(wc.wr_id == SEND_ID && wc.qp_num == qp->qp_num);
	return wc;
}

static void transmit(struct ibv_qp *qp, struct ibv_send_wr wr, size_t length)
{
	struct ibv_wc wc = post_send(qp, wr, memory.source, length);
	bool is_write = wr.opcode == IBV_WR_RDMA_WRITE_WITH_IMM;

	CHECK(wc.status == IBV_WC_SUCCESS);
	CHECK(wc.opcode == (is_write ? IBV_WC_RDMA_WRITE : IBV_WC_SEND));
}

static struct ibv_wc receive(struct ibv_qp *qp, int slot, size_t byte_len)
{
	struct ibv_wc wc = next_wc(recv_cq);

	CHECK(wc.status == IBV_WC_SUCCESS);
	CHECK(wc.wr_id == (uint64_t)slot);
	CHECK(wc.qp_num == qp->qp_num);
	CHECK(wc.byte_len == byte_len);
	return wc;
}

/* Whether the slot has @length bytes of the source at @offset, and nothing after them. */
static bool holds(int slot, size_t offset, size_t length)
{
	for (size_t i = offset + length; i < SLOT_BYTES; i++)
		if (memory.slots[slot][i] != UNTOUCHED)
			return false;
	return !memcmp(memory.slots[slot] + offset, memory.source, length);
}

static void send_into(struct ibv_qp *client, struct ibv_qp *server, int slot, size_t length)
{
	struct ibv_wc wc;

	transmit(client, (struct ibv_send_wr){ .opcode = IBV_WR_SEND }, length);
	wc = receive(server, slot, length);
	CHECK(wc.opcode == IBV_WC_RECV && !(wc.wc_flags & IBV_WC_WITH_IMM));
	CHECK(holds(slot, 0, length));
}

static void test_srq(void)
{
	struct ibv_srq_init_attr init = { .attr = { .max_wr = SLOTS, .max_sge = 1 } };
	struct ibv_srq *srq = ibv_create_srq(pd, &init);
	struct ibv_send_wr wr = { .opcode = IBV_WR_SEND };
	struct ibv_qp *servers[2], *clients[2];

	CHECK(srq);
	for (int i = 0; i < 2; i++) {
		servers[i] = create_qp(IBV_QPT_RC, srq);
		clients[i] = client_of(servers[i]);
	}
	/* Enough rounds to reuse every WQE, with each QP taking each slot. */
	for (int round = 0; round < 6; round++) {
		for (int slot = 0; slot < SLOTS; slot++)
			post_recv(servers[0], slot);
		for (int slot = 0; slot < SLOTS; slot++) {
			int i = (round + slot) % 2;

			send_into(clients[i], servers[i], slot, 70 + round + slot);
		}
	}
	CHECK(post_send(clients[0], wr, memory.source, 1).status == IBV_WC_RNR_RETRY_EXC_ERR);
	CHECK(ibv_destroy_srq(srq) == EBUSY);
	destroy_qps();
	CHECK(!ibv_destroy_srq(srq));
}

static void test_ud(void)
{
	struct ibv_qp *client = create_qp(IBV_QPT_UD, NULL), *server = create_qp(IBV_QPT_UD, NULL);
	struct ibv_ah *ah = ibv_create_ah(pd, &address);
	struct ibv_send_wr wr = { .opcode = IBV_WR_SEND, .wr.ud = { ah, server->qp_num, QKEY } };
	struct ibv_wc wc;

	CHECK(ah);
	bring_to_rts(client, 0);
	bring_to_rts(server, 0);
	post_recv(server, 0);

	/* The sender never learns of a drop. Had this one arrived, it would have taken the slot. */
	wr.wr.ud.remote_qkey = QKEY + 1;
	transmit(client, wr, 80);
	wr.wr.ud.remote_qkey = QKEY;
	transmit(client, wr, 70);
	wc = receive(server, 0, GRH_BYTES + 70);
	CHECK(wc.opcode == IBV_WC_RECV && wc.src_qp == client->qp_num);
	CHECK(holds(0, GRH_BYTES, 70));
	CHECK(!ibv_destroy_ah(ah));
}

/* Takes the channel's events, and returns how many. It waits for the first if one is @expected. */
static int take_events(bool expected)
{
	struct pollfd pollfd = { channel->fd, POLLIN, 0 };
	int ready = poll(&pollfd, 1, expected ? TIMEOUT_SECONDS * 1000 : 50), count = 0;
	struct ibv_cq *cq;
	void *cq_context;

	for (; !ibv_get_cq_event(channel, &cq, &cq_context); count++) {
		CHECK(cq == recv_cq && cq_context == &recv_cq);
		ibv_ack_cq_events(cq, 1);
	}
	CHECK(errno == EAGAIN);
	CHECK(ready == !!count);
	return count;
}

static void test_channel(void)
{
	struct ibv_qp *server = create_qp(IBV_QPT_RC, NULL), *client = client_of(server);

	/* More rounds than mlx5's arming sequence number, of two bits, has values. */
	for (int round = 0; round < 6; round++) {
		for (int slot = 0; slot < 3; slot++)
			post_recv(server, slot);
		CHECK(!ibv_req_notify_cq(recv_cq, 0));
		CHECK(take_events(false) == 0);
		send_into(client, server, 0, 70);
		send_into(client, server, 1, 71);
		CHECK(take_events(true) == 1);
		send_into(client, server, 2, 72);
		CHECK(take_events(false) == 0);
	}
}

static void test_never_armed(void)
{
	struct ibv_qp *server = create_qp(IBV_QPT_RC, NULL), *client = client_of(server);

	post_recv(server, 0);
	send_into(client, server, 0, 70);
	CHECK(take_events(false) == 0);
}

static struct ibv_wc post_atomic(struct ibv_qp *qp, enum ibv_wr_opcode opcode, size_t offset,
				 uint64_t compare_add, uint64_t swap)
{
	struct ibv_send_wr wr = {
		.opcode = opcode,
		.wr.atomic = { (uintptr_t)memory.counter + offset, compare_add, swap, mr->rkey },
	};

	memory.fetched = 0;
	return post_send(qp, wr, &memory.fetched, sizeof(memory.fetched));
}

static void test_atomic(void)
{
	const uint64_t first = 0x01020304ffffffff, second = 0x1112131415161718;
	struct ibv_qp *client = client_of(create_qp(IBV_QPT_RC, NULL));
	bool is_rxe = strstr(ibv_get_device_name(context->device), "rxe");
	struct ibv_wc wc;

	memory.counter[0] = first;
	wc = post_atomic(client, IBV_WR_ATOMIC_FETCH_AND_ADD, 0, 2, 0);
	CHECK(wc.status == IBV_WC_SUCCESS && wc.opcode == IBV_WC_FETCH_ADD && wc.byte_len == 8);
	CHECK(memory.fetched == first && memory.counter[0] == first + 2);

	wc = post_atomic(client, IBV_WR_ATOMIC_CMP_AND_SWP, 0, first, second);
	CHECK(wc.status == IBV_WC_SUCCESS && wc.opcode == IBV_WC_COMP_SWAP && wc.byte_len == 8);
	CHECK(memory.fetched == first + 2 && memory.counter[0] == first + 2);

	wc = post_atomic(client, IBV_WR_ATOMIC_CMP_AND_SWP, 0, first + 2, second);
	CHECK(wc.status == IBV_WC_SUCCESS && wc.opcode == IBV_WC_COMP_SWAP && wc.byte_len == 8);
	CHECK(memory.fetched == first + 2 && memory.counter[0] == second);

	/* rxe's validate_send_wr() refuses a misaligned address; mlx5 leaves it to the responder.
	 */
	wc = post_atomic(client, IBV_WR_ATOMIC_FETCH_AND_ADD, 4, 1, 0);
	CHECK(wc.status == (is_rxe ? REFUSED : IBV_WC_REM_INV_REQ_ERR));
	CHECK(!memory.fetched && memory.counter[0] == second && !memory.counter[1]);
	wc = post_atomic(client, IBV_WR_ATOMIC_FETCH_AND_ADD, 0, 1, 0);
	CHECK(wc.status == (is_rxe ? IBV_WC_SUCCESS : IBV_WC_WR_FLUSH_ERR));
}

static void test_immediate(void)
{
	struct ibv_qp *server = create_qp(IBV_QPT_RC, NULL), *client = client_of(server);
	struct ibv_send_wr wr = { .opcode = IBV_WR_SEND_WITH_IMM, .imm_data = htobe32(0x01020304) };
	struct ibv_wc wc;

	post_recv(server, 0);
	transmit(client, wr, 70);
	wc = receive(server, 0, 70);
	CHECK(wc.opcode == IBV_WC_RECV && wc.wc_flags & IBV_WC_WITH_IMM);
	CHECK(wc.imm_data == wr.imm_data && holds(0, 0, 70));

	/* A write uses up a receive, but its data goes to the remote address. */
	wr = (struct ibv_send_wr){ .opcode = IBV_WR_RDMA_WRITE_WITH_IMM,
				   .imm_data = htobe32(0xa1a2a3a4),
				   .wr.rdma = { (uintptr_t)memory.slots[3], mr->rkey } };
	post_recv(server, 1);
	post_recv(server, 2);
	transmit(client, wr, 80);
	wc = receive(server, 1, 80);
	CHECK(wc.opcode == IBV_WC_RECV_RDMA_WITH_IMM && wc.wc_flags & IBV_WC_WITH_IMM);
	CHECK(wc.imm_data == wr.imm_data && holds(3, 0, 80) && holds(1, 0, 0));
	send_into(client, server, 2, 90);
}

static const struct mode {
	const char *name;
	void (*run)(void);
} modes[] = {
	{ "srq", test_srq },
	{ "ud", test_ud },
	{ "channel", test_channel },
	{ "never-armed", test_never_armed },
	{ "atomic", test_atomic },
	{ "immediate", test_immediate },
	{},
};

int main(int count, char **arguments)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	const struct mode *mode = modes;
	struct ibv_port_attr port;
	struct ibv_wc wc;

	while (count == 2 && mode->name && strcmp(mode->name, arguments[1]) != 0)
		mode++;
	CHECK(count == 2 && mode->name);
	memset(memory.slots, UNTOUCHED, sizeof(memory.slots));
	for (int i = 0; i < SLOT_BYTES; i++)
		memory.source[i] = i + 1;

	CHECK(devices && devices[0] && (context = ibv_open_device(devices[0])));
	CHECK(!ibv_query_port(context, 1, &port) &&
	      !ibv_query_gid(context, 1, 0, &address.grh.dgid));
	address.dlid = port.lid;
	CHECK((pd = ibv_alloc_pd(context)));
	CHECK((mr = ibv_reg_mr(pd, &memory, sizeof(memory), ACCESS)));
	CHECK((channel = ibv_create_comp_channel(context)));
	CHECK(!fcntl(channel->fd, F_SETFL, O_NONBLOCK));
	CHECK((send_cq = ibv_create_cq(context, SLOTS, NULL, NULL, 0)));
	CHECK((recv_cq = ibv_create_cq(context, SLOTS, &recv_cq, channel, 0)));

	mode->run();
	CHECK(!ibv_poll_cq(send_cq, 1, &wc) && !ibv_poll_cq(recv_cq, 1, &wc));

	destroy_qps();
	CHECK(!ibv_destroy_cq(recv_cq) && !ibv_destroy_cq(send_cq));
	CHECK(!ibv_destroy_comp_channel(channel) && !ibv_dereg_mr(mr));
	CHECK(!ibv_dealloc_pd(pd) && !ibv_close_device(context));
	ibv_free_device_list(devices);
	return printf("%s passed\n", mode->name) < 0;
}
