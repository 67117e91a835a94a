/*
 * cxgb4: the generations are T6, T5 and T4. Its queues are the kernel's memory, and each ring ends
 * in a status entry, through which the kernel and the library talk.
 */
#ifndef MOCK_PROVIDERS_CXGB4_CXGB4_H
#define MOCK_PROVIDERS_CXGB4_CXGB4_H

#include "mock/providers/driver.h"

#define CQE_BYTES 64
#define SEND_BYTES 320
#define RECEIVE_BYTES 128
#define FIRST_RQE 64 /* an SRQ's place in the adapter's table of receives */

/* c4iw_create_cq(): twice what it reports and two more, less the status entry. */
static inline uint32_t cq_slots(const struct cq *cq)
{
	return MAX(MIN((cq->entries + 2) * 2, 65520), 64) - 1;
}

/* work.c */
extern const struct queue_operations cxgb4_queues;
void cxgb4_flush(struct qp *qp);

#endif
