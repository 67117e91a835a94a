/* What efa's driver and its completion writer share. */
#ifndef MOCK_PROVIDERS_EFA_EFA_H
#define MOCK_PROVIDERS_EFA_EFA_H

#include "mock/providers/driver.h"

/* A CQ is one ring or several, end to end, each as long as the CQ says. */
#define MAX_SUB_CQS 2

struct efa_cq {
	uint32_t produced[MAX_SUB_CQS];
};

struct efa_qp {
	uint32_t send_offset, send_bytes, receive_bytes; /* of the rings, in their map entries */
	uint32_t doorbell_offset;
	unsigned int receive_sub_cq;
	uint16_t next_descriptor; /* of the receive ring, which has one for each SGE */
};

extern const struct queue_operations efa_queues;

#endif
