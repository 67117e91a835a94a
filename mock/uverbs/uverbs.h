/*
 * The fake uverbs core.
 *
 * Each open file has one space of handles, given out lowest first. A *uobject* is what a handle
 * names. It may *hold* others, and one that is held cannot be destroyed. The core validates what
 * the kernel's core does, and leaves the rest to the driver.
 *
 * A verb that makes an object starts it with UOBJECT_NEW() and ends with uobject_commit(), which
 * either gives it a handle or undoes it.
 */
#ifndef MOCK_UVERBS_UVERBS_H
#define MOCK_UVERBS_UVERBS_H

#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/ib_user_verbs.h>

#include "mock/device.h"
#include "mock/memory/pin.h"
#include "seam/work.h"

#define MAX_ENTRIES 8
#define NO_OFFSET UINT64_MAX /* of an entry that cannot be mapped by its offset */

/* Lets a buffer be mapped at an offset of the file: struct rdma_user_mmap_entry. */
struct map_entry {
	uint64_t offset;
	struct buffer *buffer;
	bool special;
	bool once, exact, read_only; /* how it may be mapped */
	bool removed;
	struct list_node node;
};

struct uverbs_file {
	struct file file;
	struct device *device;
	bool has_context;
	struct uobject **handles;
	size_t capacity, lowest_free;
	struct list entries;  /* in order of offset, but for those with none */
	uint64_t next_offset; /* where they rise */
	bool starved; /* there was no memory for an entry, so the request that is under way fails */
	struct event_file *events; /* the first that it opened */
	void *driver_data;
	struct list_node node; /* among the device's */
};

struct uobject {
	enum object_type type;
	uint32_t handle;
	struct uverbs_file *file;
	struct device *device;
	struct pd *pd; /* which it holds, if it has one */
	unsigned int users;
	struct hold *holds;
	/* Released with it */
	struct pin *pins[MAX_PINS];
	struct map_entry *entries[MAX_ENTRIES];
	void (*release)(struct uobject *object);
	/* Of a queue, for its asynchronous events */
	struct event_file *events;
	uint64_t user_handle;
	uint32_t events_read;
	bool dead; /* the device was removed; only the handle is left */
};

/* Every object's struct starts with its uobject. */
struct pd {
	struct uobject object;
	uint32_t number;
};

struct dm {
	struct uobject object;
	uint64_t length;
	uint64_t offset; /* in the buffer of its first map entry */
	uint64_t reserved;
	uint32_t page_index;
};

/* What a key reaches. A window that is not bound has no memory. */
struct key_holder {
	struct uobject object;
	uint32_t key;
	uint64_t iova, length;
	unsigned int access;
	unsigned int pool; /* from 1, for a key that the driver keeps to give out again */
	bool revoked;	   /* it reaches nothing any more */
	/* Of an indirect key: the piece of another key in which @sge starts. False if there is
	 * none. */
	bool (*resolve)(const struct key_holder *holder, struct sge *sge);
};

#define KEY_POOLS 256

struct mr {
	struct key_holder holder;
	struct dm *dm; /* these two are held, or NULL */
	struct uobject *dmah;
	bool data_direct;
	unsigned int pool;    /* that its first key is to come from */
	unsigned int ring;    /* the driver's type for the memory of a queue; 0 for the user's */
	unsigned int windows; /* bound to it, on a device that counts them */
};

struct mw {
	struct key_holder holder;
	unsigned int type;
	/* If it is bound */
	uint32_t mr_key;
	uint64_t mr_address; /* of its first byte */
	uint32_t qp_number;  /* type 2 only */
	struct mr *counted;  /* the MR whose count of windows includes it */
};

struct cq {
	struct uobject object;
	uint32_t number;
	uint32_t entries;
	uint32_t flags;
	uint32_t entry_size, produced, engines; /* for the provider */
	void *driver_data;
	uint32_t marks, marked_at; /* see queue_note_resize() */

	struct channel *channel; /* or NULL */
	bool armed, solicited_only;
	uint32_t events_raised, events_read;
	struct cq *next_on_channel;
	uint64_t completions; /* these two are the network's */
	bool overrun;
};

/* The work that has been announced to a queue, and that the device has not taken yet. */
struct backlog {
	struct posted_work *first, *last;
	uint32_t count;
	uint32_t taken;		 /* since the queue was made or reset, announced or not */
	struct fetched *fetched; /* receives that it has read ahead, and not used yet */
};

struct srq {
	struct uobject object;
	uint32_t number;
	unsigned int type;
	struct uobject *xrcd; /* these two are held, or NULL */
	struct cq *cq;
	uint32_t entries, max_sge, limit;
	struct backlog receives;
	uint32_t entry_size, next; /* for the provider */
	void *driver_data;
};

struct ah {
	struct uobject object;
	uint32_t number;
	struct ib_uverbs_ah_attr attr;
};

struct wq {
	struct uobject object;
	struct cq *cq; /* held */
	uint32_t number;
	uint32_t entries, max_sge, flags;
	unsigned int state;
};

/* As enum ibv_srq_attr_mask. */
enum {
	SRQ_MAX_WR = 1 << 0,
	SRQ_LIMIT = 1 << 1,
};

/* As enum ibv_qp_state. */
enum qp_state {
	QP_RESET,
	QP_INIT,
	QP_RTR,
	QP_RTS,
	QP_SQD,
	QP_SQE,
	QP_ERR,
};

/* As enum ibv_qp_attr_mask. */
enum {
	MASK_STATE = 1 << 0,
	MASK_ACCESS = 1 << 3,
	MASK_PKEY = 1 << 4,
	MASK_PORT = 1 << 5,
	MASK_QKEY = 1 << 6,
	MASK_AV = 1 << 7,
	MASK_MTU = 1 << 8,
	MASK_TIMEOUT = 1 << 9,
	MASK_RETRIES = 1 << 10,
	MASK_RNR_RETRIES = 1 << 11,
	MASK_RQ_PSN = 1 << 12,
	MASK_MAX_RD_ATOMIC = 1 << 13,
	MASK_RNR_TIMER = 1 << 15,
	MASK_SQ_PSN = 1 << 16,
	MASK_MAX_DEST_RD_ATOMIC = 1 << 17,
	MASK_DEST_QPN = 1 << 20,

	MASKS_OF_PEER = MASK_AV | MASK_MTU | MASK_DEST_QPN | MASK_RQ_PSN,
};

struct qp {
	struct uobject object;
	struct cq *send_cq, *recv_cq; /* these five are held, or NULL */
	struct srq *srq;
	struct uobject *xrcd, *rwq_table;
	struct qp *shared;    /* that this handle has opened by its number, or else itself */
	unsigned int handles; /* that share it */
	struct group *groups; /* multicast ones, to which it is attached */
	uint32_t number;
	unsigned int type;
	unsigned int transport; /* the type whose states and traffic it has; a driver may set it */
	bool own_states;	/* its driver checks each change of state, and the core none */
	uint32_t flags;
	struct ib_uverbs_qp_cap capacity;
	enum qp_state state;
	uint32_t peer;
	unsigned int access;
	struct backlog sends, receives;
	struct pace pace;
	struct work *waiting; /* the send whose receiver was not ready, if @rnr_naks is not 0 */
	unsigned int rnr_naks;
	void *driver_data, *network_data;
	struct list_node node;			   /* among the device's */
	struct ib_uverbs_query_qp_resp attributes; /* as they were last set */
};

typedef int verb_handler(struct uverbs_file *file, struct uverbs_request *request);

/* core.c */
struct file *uverbs_open(struct device *device);
bool file_is_uverbs(const struct file *file);
bool uverbs_implements(int fd, const struct uverbs_request *request);
void uverbs_fail_in_firmware(int fd, const struct uverbs_request *request);
int uverbs_remove_device(struct device *device);

/* objects.c */
void *uobject_new(struct uverbs_file *file, enum object_type type, size_t size);
#define UOBJECT_NEW(file, type, structure) ((structure *)uobject_new(file, type, sizeof(structure)))
int uobject_commit(struct uobject *object, struct uverbs_request *request, int error);
/* Finds the object whose handle is in @field. @result points to a pointer to its struct. */
int uobject_find(const struct uverbs_file *file, const struct uverbs_request *request,
		 enum field field, enum object_type type, void *result);
/* Until @object goes. Returns @held, which is an object's struct or NULL. */
void *uobject_hold(struct uobject *object, void *held);
/* In place of any that it has. */
void uobject_set_pd(struct uobject *object, struct pd *pd);
/* 1, 2, 3 and so on, for each type. */
uint32_t uobject_next_number(struct device *device, enum object_type type);
/* NULL if there is none. */
struct uobject *uobject_at(const struct uverbs_file *file, uint64_t handle);
void uobjects_destroy_all(struct uverbs_file *file);
verb_handler destroy_object;

/* Takes over the caller's reference to @buffer. NULL if that is NULL. */
struct map_entry *map_entry_add(struct uverbs_file *file, uint64_t offset, struct buffer *buffer);
struct map_entry *map_entry_find(const struct uverbs_file *file, uint64_t offset);
void map_entry_remove(struct map_entry *entry);

/* What an entry leads to: the kernel's own memory, or registers. */
enum offered {
	OFFER_MEMORY,
	OFFER_READ_ONLY_MEMORY,
	OFFER_REGISTERS,
};

/*
 * rdma_user_mmap_entry_insert(): adds an entry for new memory at the driver's next offset, and
 * returns that. It lasts as long as the file, or as the object.
 */
uint64_t file_offer(struct uverbs_file *file, uint64_t size, enum offered what);
uint64_t uobject_offer(struct uobject *object, uint64_t size, enum offered what);
/* After a resize: the entry that was added second takes the place of the first. */
void uobject_replace_entry(struct uobject *object);
/* Pins what the request for a queue names, by the provider's descriptor and in its order. */
int uobject_pin_queues(struct uobject *object, const struct uverbs_request *request);

/* keys.c: a key is an index and a byte that changes. */
/* A new key, from @pool if that is not 0 and has one, in place of any that it has. */
void key_assign(struct key_holder *holder, unsigned int pool);
void key_release(struct key_holder *holder);
/* Whatever has the key's index, even if its byte differs. */
struct key_holder *key_find(const struct device *device, uint32_t key);

/* mr.c */
struct mr_attr {
	uint64_t start; /* an address, or an offset in the dma-buf or the device memory */
	uint64_t length, iova;
	unsigned int access;
	int fd;
	const struct uobject *dmah;
	const struct uverbs_request *request;
};

int check_access(const struct device *device, unsigned int access);

/* channel.c */
int channel_join(struct cq *cq, int fd);
/* A CQ that is armed for any completion stays so. */
void channel_arm(struct cq *cq, bool solicited_only);
/* After a completion: gives an event, if the CQ is armed for such. */
void channel_notify(struct cq *cq, bool solicited);

/* events.c. As enum ibv_event_type. */
enum async_event {
	ASYNC_CQ_ERR = 0,
	ASYNC_QP_FATAL = 1,
	ASYNC_QP_REQ_ERR = 2,
	ASYNC_QP_ACCESS_ERR = 3,
	ASYNC_DEVICE_FATAL = 8,
	ASYNC_PORT_ACTIVE = 9,
	ASYNC_PORT_ERR = 10,
	ASYNC_SRQ_ERR = 14,
	ASYNC_SRQ_LIMIT_REACHED = 15,
	ASYNC_QP_LAST_WQE_REACHED = 16,
	ASYNC_WQ_FATAL = 19,
};

/* Returns its descriptor, or a negative errno. */
int event_file_open(struct uverbs_file *file);
/* Takes the user's handle and the event file from the request that makes @queue. */
int events_subscribe(struct uobject *queue, const struct uverbs_request *request);
void event_raise(struct uobject *queue, enum async_event type);
/* Of the device or its port, to every context. */
void event_broadcast(const struct device *device, enum async_event type);

/* multicast.c */
bool qp_is_in_group(const struct qp *qp, const uint8_t gid[static 16]);

/* mw.c */
void mw_unbind(struct mw *mw);

/* numbers.c */
struct qp *qp_find(const struct device *device, uint32_t number);
struct srq *srq_find(const struct device *device, uint32_t number);
/* For a CQ or an SRQ: the lowest that is free, if the settings ask; or else the next. */
uint32_t queue_next_number(struct device *device, enum object_type type);

/* qp.c */
/* As uobject_find(), but through a handle that has opened a shared QP. */
int qp_of_request(const struct uverbs_file *file, const struct uverbs_request *request,
		  struct qp **qp);

/* qp_state.c: what the core checks of ports and addresses, before any driver modifies @qp. */
int check_ports(const struct qp *qp, const struct uverbs_request *request);

/* ah.c: refuses an address that the port cannot use, or that leads to another device. */
int check_address(const struct device *device, uint16_t lid, const uint8_t *gid);

/* A file for each object */
verb_handler get_context, query_context, open_event_file, query_device, query_port;
verb_handler alloc_pd, reg_mr, rereg_mr, query_mr, advise_mr, alloc_mw;
verb_handler query_gid_table, query_speed, query_qp, create_srq, create_ah, open_channel, arm_cq;
verb_handler query_gid, create_cq, create_qp, modify_qp, alloc_dm, export_dmabuf, alloc_dmah;
verb_handler resize_cq, modify_cq, modify_srq, query_srq, open_xrcd, open_qp, attach_mcast,
	detach_mcast;
verb_handler create_wq, modify_wq, create_rwq_table, create_flow, create_counters, read_counters;

#endif
