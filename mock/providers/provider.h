/*
 * A provider: the kernel driver of one kind of device. It states only how it differs from the
 * core. A function that it leaves out is a verb that it refuses, unless noted.
 */
#ifndef MOCK_PROVIDERS_PROVIDER_H
#define MOCK_PROVIDERS_PROVIDER_H

#include "mock/nic.h"

struct provider {
	const char *device_name;
	const char *modalias;
	const char *abi_version;
	uint32_t driver_id;
	unsigned int completion_vectors;
	uint32_t first_mw_index;
	bool is_roce;
	bool removable; /* it lets go of its users when the device is unplugged */

	/* These only add to what the core does, and may be left out. */
	void (*begin)(void);
	verb_handler *get_context;
	void (*query_device)(struct ib_uverbs_ex_query_device_resp *reply,
			     struct uverbs_request *request);
	void (*query_port)(struct ib_uverbs_query_port_resp *reply);
	void (*alloc_pd)(struct pd *pd, struct uverbs_request *request);
	/* For offsets that no map entry has. */
	int (*mmap)(struct uverbs_file *file, struct map_request *request);

	/* The access flags beyond the basic ones that the device has the capability for. */
	unsigned int (*capable_access)(void);
	/* Whether this device, in this kernel, has a verb at all. */
	bool (*has_verb)(enum verb verb);

	verb_handler *query_context;
	/* Each sets the MR's first pin. */
	int (*reg_user_mr)(struct mr *mr, const struct registration *registration);
	int (*reg_dmabuf_mr)(struct mr *mr, const struct registration *registration);
	int (*reg_dm_mr)(struct mr *mr, const struct registration *registration);
	/* @registration holds the MR's old values for whatever @flags leaves alone. */
	int (*rereg_mr)(struct mr *mr, unsigned int flags, const struct registration *registration);
	int (*advise_mr)(const struct pd *pd, unsigned int advice, unsigned int flags,
			 const struct ib_uverbs_sge *entry);
	int (*create_cq)(struct cq *cq, struct uverbs_request *request);
	int (*create_qp)(struct qp *qp, struct uverbs_request *request);
	int (*create_srq)(struct srq *srq, struct uverbs_request *request);
	int (*alloc_dm)(struct dm *dm, struct uverbs_request *request);
	int (*alloc_dmah)(const struct uverbs_request *request);

	const struct queue_operations *queues;

	/* The driver's own methods */
	verb_handler *methods[VERB_COUNT];
};

extern const struct provider provider_mlx5, provider_rxe;

const struct provider *provider_find(enum provider_id id);

#endif
