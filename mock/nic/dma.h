/* Reaching memory through keys, which are checked as the InfiniBand specification says. */
#ifndef MOCK_NIC_DMA_H
#define MOCK_NIC_DMA_H

#include "mock/nic/nic.h"

/* Bytes that a key has been found to reach; with no pin, inline data. */
struct dma_reach {
	const struct pin *pin;
	uint64_t offset, length;
	const uint8_t *data;
};

struct scatter {
	size_t count;
	uint64_t length;
	struct dma_reach reaches[MAX_WQE_SGES];
};

/* Whose keys. */
struct key_user {
	const struct qp *qp;
	const struct pd *pd;
};

/* The keys of a receive from an SRQ are in the SRQ's PD. */
static inline struct key_user dma_receiver(const struct qp *qp)
{
	return (struct key_user){ qp, qp->srq ? qp->srq->object.pd : qp->object.pd };
}

/* Translates the first @limit bytes of @sges. A key is not looked at for no bytes. */
bool dma_gather(struct key_user user, const struct sge *sges, size_t count, uint64_t limit,
		unsigned int rights, struct scatter *scatter);
/* The requester's own side of @work. */
bool dma_gather_local(const struct qp *qp, const struct work *work, unsigned int rights,
		      struct scatter *scatter);
void dma_read(const struct scatter *source, uint8_t *to);
void dma_skip(struct scatter *scatter, uint64_t length);
/* All of @source. It uses both up. */
void dma_move(struct scatter *destination, struct scatter *source);

#endif
