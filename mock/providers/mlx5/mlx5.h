/* The mlx5 driver. Its queues lie in the library's memory, and its doorbells in mapped UAR pages.
 */
#ifndef MOCK_PROVIDERS_MLX5_MLX5_H
#define MOCK_PROVIDERS_MLX5_MLX5_H

#include <endian.h>

#include <rdma/mlx5-abi.h>
#include <rdma/mlx5_user_ioctl_verbs.h>

#include "mock/providers/driver.h"

#define MLX5_MAX_QUEUE_ENTRIES (1 << 15)
#define MLX5_MAX_CQ_ENTRIES (1 << 22)
#define MLX5_NULL_KEY 0x700000
#define FIRST_ENTRY_COMMAND 9
#define REGISTERS_PER_PAGE 2
#define DYNAMIC_REGISTERS 1024

struct mlx5_device {
	uint64_t memory_used, bar_used;
	struct subscription *subscriptions; /* to DEVX events */
};

struct mlx5_file {
	bool devx;
	bool dynamic_uars; /* the library allocates UARs as objects */
	uint8_t cqe_version;
	uint32_t static_registers; /* otherwise, how many it was given at the start */
	uint64_t legacy_pages[8];  /* and a bit for each page that it has mapped since */
	bool has_medium_register;  /* one of those that QPs share under a lock */
	uint32_t next_entry;
};

struct mlx5_umem {
	struct uobject object;
	uint32_t id;
};

enum {
	PIN_QUEUE,
	PIN_DOORBELL,
	PIN_SEND_QUEUE
};

#define SEND_BLOCK_BYTES 64

/* The receive queue comes first in a QP's buffer, then the send queue. */
struct mlx5_queue_pair {
	uint32_t send_blocks, receive_entries, receive_shift;
	uint32_t user_index;
	bool has_signatures;
	bool scatters_receives, scatters_reads; /* short data goes into the CQE */
	bool is_dct;
	uint16_t sent, received; /* how far the device has read each */
	bool second_lag_port;
};

static inline struct mlx5_file *mlx5_file(const struct uverbs_file *file)
{
	return file->driver_data;
}

/* The words of a QP's doorbell record, and of a CQ's. */
enum {
	RECORD_RECEIVE,
	RECORD_SEND
};
enum {
	RECORD_CONSUMED,
	RECORD_ARMED
};

static inline uint32_t doorbell_record(const struct uobject *object, unsigned int word)
{
	uint32_t value;

	pin_read(object->pins[PIN_DOORBELL], word * sizeof(value), &value, sizeof(value));
	return be32toh(value);
}

/* pages.c */
verb_handler fake_mlx5_alloc_uar;
int fake_mlx5_mmap(struct uverbs_file *file, struct map_request *request);
/* A new entry for @buffer, in the range of offsets of @command. */
struct map_entry *mlx5_add_entry(struct uverbs_file *file, unsigned int command,
				 struct buffer *buffer, uint32_t *index);
bool mlx5_owns_uar(const struct uverbs_file *file, uint32_t page_id);
bool mlx5_owns_legacy_register(const struct uverbs_file *file, uint32_t index);

/* memory.c */
int fake_mlx5_reg_user_mr(struct mr *mr, const struct mr_attr *attr);
int fake_mlx5_reg_dmabuf_mr(struct mr *mr, const struct mr_attr *attr);
int fake_mlx5_reg_dm_mr(struct mr *mr, const struct mr_attr *attr);
int fake_mlx5_rereg_mr(struct mr *mr, unsigned int flags, const struct mr_attr *attr);
void fake_mlx5_after_failure(struct uobject *object, enum verb verb);
int fake_mlx5_advise_mr(const struct pd *pd, unsigned int advice, unsigned int flags,
			const struct ib_uverbs_sge *entry);
int fake_mlx5_alloc_dm(struct dm *dm, struct uverbs_request *request);
int fake_mlx5_alloc_dmah(const struct uverbs_request *request);
verb_handler fake_mlx5_query_dm, fake_mlx5_reg_umem;

/* mkey.c: work that the device does by itself, other than on a window */
bool mlx5_is_direct_work(const struct qp *qp, const struct work *work);
enum wc_status mlx5_do_direct_work(const struct qp *qp, const struct work *work);

/* queues.c */
int fake_mlx5_create_cq(struct cq *cq, struct uverbs_request *request);
int fake_mlx5_resize_cq(struct cq *cq, uint32_t entries, struct uverbs_request *request);
int fake_mlx5_create_qp(struct qp *qp, struct uverbs_request *request);
int fake_mlx5_modify_qp(const struct qp *qp, uint64_t mask, uint64_t *state);
void fake_mlx5_modified_qp(struct qp *qp, struct uverbs_request *request);
int fake_mlx5_create_srq(struct srq *srq, struct uverbs_request *request);
int fake_mlx5_create_wq(struct wq *wq, struct uverbs_request *request);
int fake_mlx5_create_flow(struct uobject *flow, const struct qp *qp,
			  const struct ib_uverbs_flow_attr *attr, struct uverbs_request *request);
int fake_mlx5_create_ah(struct ah *ah, struct uverbs_request *request);

/* cqe.c */
bool mlx5_complete(struct qp *qp, struct cq *cq, struct work *work);
uint32_t mlx5_unpolled(const struct cq *cq);
void mlx5_notice_arming(struct cq *cq);
/* Of a new CQ. Its zeroed doorbell record would read as if it were armed. */
void mlx5_disarm(struct cq *cq);
/* Tells the library that the rest of the CQ's entries are in another ring. */
void mlx5_end_ring(struct cq *cq);

/* work.c */
extern const struct queue_operations mlx5_queues;

#endif
