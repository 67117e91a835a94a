/* What the test programs share: a device, and RC QPs that can be connected. */
#ifndef TESTS_EXEC_VERBS_H
#define TESTS_EXEC_VERBS_H

#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <linux/dma-heap.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096UL
#define LOCAL IBV_ACCESS_LOCAL_WRITE
#define REMOTE (LOCAL | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE)

/* Gives the value, which must not be 0. */
#define NEED(value)                                                             \
	({                                                                      \
		__auto_type value_ = (value);                                   \
		if (!value_) {                                                  \
			fprintf(stderr, "line %d: %s: %m\n", __LINE__, #value); \
			_exit(9);                                               \
		}                                                               \
		value_;                                                         \
	})

struct scenario {
	const char *name;
	void (*run)(void);
};

#define SCENARIO(name)      \
	{                   \
#name, name \
	}

/* What a peer needs to know. */
struct place {
	uint32_t qp, key;
	uint16_t lid;
	union ibv_gid gid;
	uint64_t address;
};

static struct ibv_context *context;
static struct ibv_pd *pd;

static inline void open_device(void)
{
	struct ibv_device **devices = NEED(ibv_get_device_list(NULL));

	context = NEED(ibv_open_device(NEED(devices[0])));
	ibv_free_device_list(devices);
	pd = NEED(ibv_alloc_pd(context));
}

static inline void close_device(void)
{
	NEED(!ibv_dealloc_pd(pd));
	NEED(!ibv_close_device(context));
}

static inline void run_named(const struct scenario *scenario, const char *name)
{
	while (strcmp(NEED(scenario->name), name) != 0)
		scenario++;
	scenario->run();
}

static inline char *map_pages(void *at, size_t size)
{
	char *pages = mmap(at, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);

	NEED(pages != MAP_FAILED);
	return pages;
}

static inline int new_dmabuf(unsigned int flags)
{
	struct dma_heap_allocation_data wish = { .len = PAGE, .fd_flags = O_RDWR | flags };
	int heap = open("/dev/dma_heap/system", O_RDWR);

	NEED(!ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &wish));
	close(heap);
	return (int)wish.fd;
}

/* With a CQ of its own. */
static inline struct ibv_qp *new_qp(enum ibv_qp_type type, int entries, struct ibv_srq *srq,
				    struct ibv_comp_channel *channel)
{
	struct ibv_cq *cq = NEED(ibv_create_cq(context, entries, NULL, channel, 0));
	struct ibv_qp_init_attr wish = { .send_cq = cq,
					 .recv_cq = cq,
					 .srq = srq,
					 .cap = { 128, 128, 1, 1 },
					 .qp_type = type,
					 .sq_sig_all = 1 };

	return NEED(ibv_create_qp(pd, &wish));
}

static inline void destroy_qp(struct ibv_qp *qp)
{
	struct ibv_cq *cq = qp->send_cq;

	NEED(!ibv_destroy_qp(qp) && !ibv_destroy_cq(cq));
}

static inline struct place place_of(const struct ibv_qp *qp, const struct ibv_mr *mr)
{
	struct place place = { qp->qp_num, mr ? mr->rkey : 0,
			       .address = mr ? (uintptr_t)mr->addr : 0 };
	struct ibv_port_attr port;

	NEED(!ibv_query_port(context, 1, &port) && !ibv_query_gid(context, 1, 0, &place.gid));
	place.lid = port.lid;
	return place;
}

static inline struct ibv_ah_attr path_to(struct place place)
{
	return (struct ibv_ah_attr){
		{ place.gid, .hop_limit = 1 }, place.lid, .is_global = 1, .port_num = 1
	};
}

static inline void connect_qp(struct ibv_qp *qp, struct place peer)
{
	static const int masks[][3] = {
		[IBV_QPT_RC] = { IBV_QP_ACCESS_FLAGS,
				 IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
					 IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
				 IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
					 IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC },
		[IBV_QPT_UC] = { IBV_QP_ACCESS_FLAGS,
				 IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN,
				 IBV_QP_SQ_PSN },
		[IBV_QPT_UD] = { IBV_QP_QKEY, 0, IBV_QP_SQ_PSN },
	};
	struct ibv_qp_attr attr = { .path_mtu = IBV_MTU_1024,
				    .dest_qp_num = peer.qp,
				    .qp_access_flags = REMOTE,
				    .ah_attr = path_to(peer),
				    .max_rd_atomic = 1,
				    .max_dest_rd_atomic = 1,
				    .port_num = 1,
				    .timeout = 10,
				    .retry_cnt = 3,
				    .rnr_retry = 7 };

	for (attr.qp_state = IBV_QPS_INIT; attr.qp_state <= IBV_QPS_RTS; attr.qp_state++)
		NEED(!ibv_modify_qp(
			qp, &attr,
			IBV_QP_STATE | masks[qp->qp_type][attr.qp_state - IBV_QPS_INIT] |
				(attr.qp_state == IBV_QPS_INIT ? IBV_QP_PKEY_INDEX | IBV_QP_PORT :
								 0)));
}

static inline struct ibv_qp *looped(struct ibv_qp *qp)
{
	connect_qp(qp, place_of(qp, NULL));
	return qp;
}

static inline struct ibv_sge sge_of(const struct ibv_mr *mr, uint32_t length)
{
	return (struct ibv_sge){ (uintptr_t)mr->addr, length, mr->lkey };
}

static inline void post(struct ibv_qp *qp, enum ibv_wr_opcode opcode, struct ibv_sge sge,
			struct place to)
{
	struct ibv_send_wr *bad, wr = {
		.sg_list = &sge, .num_sge = 1, .opcode = opcode, .wr.rdma = { to.address, to.key }
	};

	NEED(!ibv_post_send(qp, &wr, &bad));
}

static inline void post_receive(struct ibv_qp *qp, struct ibv_sge sge)
{
	struct ibv_recv_wr *bad, wr = { .sg_list = &sge, .num_sge = 1 };

	NEED(!(qp->srq ? ibv_post_srq_recv(qp->srq, &wr, &bad) : ibv_post_recv(qp, &wr, &bad)));
}

static inline enum ibv_wc_status await(struct ibv_qp *qp)
{
	struct ibv_wc wc;

	while (!ibv_poll_cq(qp->send_cq, 1, &wc))
		continue;
	return wc.status;
}

static inline void await_child(pid_t child)
{
	int status;

	NEED(waitpid(child, &status, 0) == child && !status);
}

#endif
