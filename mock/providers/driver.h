/*
 * A provider's *model*: the kernel driver of one kind of device. It states only how it differs from
 * the core. A function that it leaves out is a verb that it refuses, unless noted. A verb that
 * needs nothing of a driver goes by the capabilities in the provider's descriptor.
 */
#ifndef MOCK_PROVIDERS_DRIVER_H
#define MOCK_PROVIDERS_DRIVER_H

#include "mock/nic/nic.h"

/* The core reports these and enforces them. A provider that gives none does both itself. */
struct limits {
	uint32_t cqe, max_wr, max_sge, max_inline;
	uint32_t qps;		     /* their numbers are below this */
	uint32_t qp_types;	     /* QP_TYPE() of each */
	bool cq_flags, cq_in_dmabuf; /* it takes them, or does not look */
	bool driver_qps;	     /* it has QPs of a type of its own */
	bool own_capacities;	     /* it checks those of a QP itself, or not at all */
};

/* How it numbers what may be mapped. */
enum offsets {
	OFFSETS_LOWEST,	      /* rdma_user_mmap_entry_insert() */
	OFFSETS_RISING,	      /* and each is good for one mmap() */
	OFFSETS_RISING_EXACT, /* of the whole length */
};

struct driver {
	const char *device_prefix; /* of its devices' names, before their numbers */
	size_t device_data_size;
	struct hardware hardware[GENERATION_COUNT];
	struct limits limits;
	unsigned int num_comp_vectors; /* 1 if it is left out */
	unsigned int gids;	       /* the length of its port's table, if that matters */
	uint32_t first_mw_index;
	unsigned int window_types;   /* a bit for each */
	unsigned int port_speed;     /* in units of 100 Mb/s, if it can tell */
	unsigned int missing_events; /* BIT() of each enum async_event that it never raises */
	enum offsets offsets;
	bool pins_own_queues; /* so the core does not pin what the descriptor's layouts name */
	bool mac_based_gid;   /* on RoCE too, since resolving a neighbour's address has no model */
	bool removable;	      /* it lets go of its users when the device is unplugged */

	/* These only add to what the core does, and may be left out. */
	verb_handler *get_context;
	void (*query_device)(const struct device *device,
			     struct ib_uverbs_ex_query_device_resp *reply,
			     struct uverbs_request *request);
	void (*query_port)(const struct device *device, struct ib_uverbs_query_port_resp *reply);
	void (*alloc_pd)(struct pd *pd, struct uverbs_request *request);
	int (*create_ah)(struct ah *ah, struct uverbs_request *request);
	/* After the QP has its new state and attributes, and before anything is flushed. */
	void (*modified_qp)(struct qp *qp, struct uverbs_request *request);
	/* For offsets that no map entry has. */
	int (*mmap)(struct uverbs_file *file, struct map_request *request);
	/* The access flags beyond the basic ones that the device has the capability for. */
	unsigned int (*capable_access)(const struct device *device);
	/* Takes away the verbs that this device, in this kernel, lacks. */
	bool (*has_verb)(const struct device *device, enum verb verb);

	/* Before the core checks the transition. It may choose another @state. */
	int (*modify_qp)(const struct qp *qp, uint64_t mask, uint64_t *state);

	/* What is left of an object whose change or destruction the firmware has failed. */
	void (*after_failure)(struct uobject *object, enum verb verb);

	/* An error of @object, or with none a change of the port, for the driver's own channels. */
	void (*raise_event)(struct device *device, const struct uobject *object);

	verb_handler *query_context;
	/* Each sets the MR's first pin. Without the first, the core's plain_reg_user_mr() does. */
	int (*reg_user_mr)(struct mr *mr, const struct mr_attr *attr);
	int (*reg_dmabuf_mr)(struct mr *mr, const struct mr_attr *attr);
	int (*reg_dm_mr)(struct mr *mr, const struct mr_attr *attr);
	/* @attr holds the MR's old values for whatever @flags leaves alone. */
	int (*rereg_mr)(struct mr *mr, unsigned int flags, const struct mr_attr *attr);
	int (*advise_mr)(const struct pd *pd, unsigned int advice, unsigned int flags,
			 const struct ib_uverbs_sge *entry);
	int (*create_cq)(struct cq *cq, struct uverbs_request *request);
	int (*create_qp)(struct qp *qp, struct uverbs_request *request);
	int (*create_srq)(struct srq *srq, struct uverbs_request *request);
	/* These two leave the new number of entries in the object. */
	int (*resize_cq)(struct cq *cq, uint32_t entries, struct uverbs_request *request);
	int (*resize_srq)(struct srq *srq, uint32_t entries, struct uverbs_request *request);
	int (*create_wq)(struct wq *wq, struct uverbs_request *request);
	/* @attr is followed by its specs, which the core has checked. */
	int (*create_flow)(struct uobject *flow, const struct qp *qp,
			   const struct ib_uverbs_flow_attr *attr, struct uverbs_request *request);
	int (*alloc_dm)(struct dm *dm, struct uverbs_request *request);
	int (*alloc_dmah)(const struct uverbs_request *request);

	/* NULL if its queues have no model, so that work is posted and never done. */
	const struct queue_operations *queues;

	/* The driver's own methods */
	verb_handler *methods[VERB_COUNT];
};

#define DECLARE_DRIVER(name) extern const struct driver driver_##name;
FOR_EACH_PROVIDER(DECLARE_DRIVER)

/* Answers with the driver's own struct. Returns 0. */
#define REPLY(request, ...)                                                        \
	({                                                                         \
		__auto_type reply_ = (__VA_ARGS__);                                \
		request_write(request, FIELD_DRIVER_OUT, &reply_, sizeof(reply_)); \
		0;                                                                 \
	})

/* plain.c: what most drivers do */
/* Answers with the PD's number. */
void plain_alloc_pd(struct pd *pd, struct uverbs_request *request);
/* Answers with the CQ's number. */
int plain_create_cq(struct cq *cq, struct uverbs_request *request);
int plain_reg_user_mr(struct mr *mr, const struct mr_attr *attr);
int plain_reg_dmabuf_mr(struct mr *mr, const struct mr_attr *attr);
int plain_rereg_mr(struct mr *mr, unsigned int flags, const struct mr_attr *attr);
void plain_after_failure(struct uobject *object, enum verb verb);

#endif
