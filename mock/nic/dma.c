#include "mock/nic/dma.h"

#include <string.h>

#define MAX_INDIRECTION 4
/* How much is moved at a time. */
#ifndef DMA_BYTES
#define DMA_BYTES PAGE_BYTES
#endif

static bool holder_grants(const struct key_holder *holder, const struct pd *pd,
			  const struct sge *sge, unsigned int rights)
{
	if (!holder || holder->key != sge->key || holder->object.pd != pd)
		return false;
	return (holder->access & rights) == rights && sge->address >= holder->iova &&
	       range_fits(sge->address - holder->iova, sge->length, holder->length);
}

/* Through an indirect key, @reach may be only the first part of @sge. */
static bool translate(struct key_user user, struct sge sge, unsigned int rights,
		      struct dma_reach *reach)
{
	const struct device *device = user.qp->object.device;
	bool writing = rights & ~IB_UVERBS_ACCESS_REMOTE_READ,
	     remote = rights & ~IB_UVERBS_ACCESS_LOCAL_WRITE;
	const struct key_holder *holder = key_find(device, sge.key);

	if (network && (!holder || holder->key != sge.key))
		network->unknown_key(user.qp, sge.key, remote);
	if (!holder_grants(holder, user.pd, &sge, rights))
		return false;
	if (holder->object.type == OBJECT_MW) {
		const struct mw *mw = (const struct mw *)holder;

		if (!remote || (mw->type == 2 && mw->qp_number != user.qp->number))
			return false;
		sge.address += mw->mr_address - holder->iova;
		sge.key = mw->mr_key;
		holder = key_find(device, sge.key);
		if (!holder_grants(holder, user.pd, &sge,
				   writing ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0) ||
		    holder->object.type != OBJECT_MR)
			return false;
	}
	for (unsigned int depth = 0; holder->resolve; depth++) {
		if (depth == MAX_INDIRECTION || !holder->resolve(holder, &sge))
			return false;
		holder = key_find(device, sge.key);
		if (!holder_grants(holder, user.pd, &sge,
				   writing ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0) ||
		    holder->object.type == OBJECT_MW)
			return false;
	}
	*reach = (struct dma_reach){ holder->object.pins[0], sge.address - holder->iova,
				     sge.length };
	if (network && reach->pin->lost)
		network->reaches_stale(user.qp, reach->pin, reach->offset, reach->length);
	return pin_reaches(reach->pin, reach->offset, reach->length, writing);
}

static bool scatter_add(struct scatter *scatter, struct dma_reach reach)
{
	struct dma_reach *last = scatter->count ? &scatter->reaches[scatter->count - 1] : NULL;

	scatter->length += reach.length;
	if (last && last->pin == reach.pin && last->offset + last->length == reach.offset)
		last->length += reach.length;
	else if (scatter->count < ARRAY_SIZE(scatter->reaches))
		scatter->reaches[scatter->count++] = reach;
	else
		return unmodelled(false, "a transfer of more than %d pieces", MAX_WQE_SGES);
	return true;
}

bool dma_gather(struct key_user user, const struct sge *sges, size_t count, uint64_t limit,
		unsigned int rights, struct scatter *scatter)
{
	scatter->count = 0;
	scatter->length = 0;
	for (size_t i = 0; i < count; i++) {
		struct sge sge = sges[i];

		sge.length = MIN(sge.length, limit - scatter->length);
		for (struct dma_reach reach; sge.length; sge.length -= reach.length) {
			if (!translate(user, sge, rights, &reach) || !scatter_add(scatter, reach))
				return false;
			sge.address += reach.length;
		}
	}
	return true;
}

bool dma_gather_local(const struct qp *qp, const struct work *work, unsigned int rights,
		      struct scatter *scatter)
{
	if (!work->is_inline)
		return dma_gather((struct key_user){ qp, qp->object.pd }, work->sges, work->count,
				  UINT64_MAX, rights, scatter);
	scatter->count = work->count > 0;
	scatter->length = work->count;
	scatter->reaches[0] = (struct dma_reach){ .length = work->count, .data = work->data };
	return !rights;
}

static struct dma_reach *advance(struct dma_reach *reach, size_t length)
{
	reach->offset += length;
	reach->length -= length;
	return reach + !reach->length;
}

void dma_move(struct scatter *destination, struct scatter *source)
{
	struct dma_reach *to = destination->reaches, *from = source->reaches;
	uint8_t packet[DMA_BYTES];

	for (uint64_t left = source->length, length; left; left -= length) {
		length = MIN(sizeof(packet), MIN(to->length, from->length));
		if (from->pin)
			pin_read(from->pin, from->offset, packet, length);
		pin_write(to->pin, to->offset, from->pin ? packet : from->data + from->offset,
			  length);
		to = advance(to, length);
		from = advance(from, length);
	}
}

void dma_read(const struct scatter *source, uint8_t *to)
{
	for (const struct dma_reach *reach = source->reaches;
	     reach < source->reaches + source->count; to += reach++->length)
		pin_read(reach->pin, reach->offset, to, reach->length);
}

void dma_skip(struct scatter *scatter, uint64_t length)
{
	struct dma_reach *reach = scatter->reaches;

	for (uint64_t piece; length; length -= piece) {
		piece = MIN(length, reach->length);
		reach = advance(reach, piece);
	}
	memmove(scatter->reaches, reach,
		(scatter->reaches + scatter->count - reach) * sizeof(*reach));
}

struct mw *nic_find_window(const struct device *device, uint32_t key)
{
	struct key_holder *holder = key_find(device, key);

	return holder && holder->object.type == OBJECT_MW ? (struct mw *)holder : NULL;
}

bool nic_invalidate(const struct qp *qp, uint32_t key)
{
	const struct device *device = qp->object.device;
	struct mw *mw = nic_find_window(device, key);

	if (!mw || mw->holder.key != key || mw->type != 2 || mw->holder.object.pd != qp->object.pd)
		return false;
	mw_unbind(mw);
	return true;
}
