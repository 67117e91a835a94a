/*
 * mlx5: memory keys that DEVX makes, and the work requests that never leave the device.
 *
 * An *indirect* key reaches pieces of other keys. A UMR work request gives it a list of them, or a
 * pattern that repeats.
 */
#include <string.h>

#include "mock/nic/dma.h"
#include "mock/providers/mlx5/devx.h"

#define OPCODE_NOP 0x00
#define OPCODE_UMR 0x25

#define CONTEXT 0x80 /* where the key's context starts in a command */
#define MODE_MTT 1
#define MODE_KLM 2
#define LAST_SPECIAL_INDEX 7 /* such as those of the two keys below, and of an empty SGE's */
#define REPEAT_KEY 0x400

/* A UMR request, after its control unit: a header, a context and then the entries. */
#define UMR_CONTEXT_BYTE 48
#define UMR_ENTRIES_BYTE 112
#define ENTRY_BYTES 16UL
#define MEMBER_LENGTH BIT(0)
#define MEMBER_START BIT(6)
#define MEMBER_KEY_BYTE BIT(13)
#define MEMBER_FREE BIT(29)

struct mkey {
	struct devx_object devx;
	bool is_free;
	uint32_t capacity, count; /* of entries */
	uint8_t *entries;
};

/* Each right's place in a context, and its bit among the members that a UMR sets. */
static const struct right {
	unsigned int access, offset, member;
} rights[] = {
	{ IB_UVERBS_ACCESS_LOCAL_WRITE, 0x14, 18 },
	{ IB_UVERBS_ACCESS_REMOTE_READ, 0x13, 19 },
	{ IB_UVERBS_ACCESS_REMOTE_WRITE, 0x12, 20 },
	{ IB_UVERBS_ACCESS_REMOTE_ATOMIC, 0x11, 21 },
};

static void take_context(struct mkey *mkey, const uint8_t *context, uint64_t members)
{
	struct key_holder *holder = &mkey->devx.holder;

	if (members & MEMBER_FREE)
		mkey->is_free = get_bits(context, 0x1, 1);
	if (members & MEMBER_KEY_BYTE)
		holder->key = (holder->key & ~0xffU) | get_bits(context, 0x38, 8);
	if (members & MEMBER_START)
		holder->iova = get_bits(context, 0x80, 64);
	if (members & MEMBER_LENGTH)
		holder->length = get_bits(context, 0xc0, 64);
	for (const struct right *right = rights; right < &rights[ARRAY_SIZE(rights)]; right++)
		if (members & BIT(right->member))
			holder->access = (holder->access & ~right->access) |
					 (get_bits(context, right->offset, 1) ? right->access : 0);
}

/* Both forms of entry start with a length, or with a stride and a length of half the width. */
static bool resolve_indirect(const struct key_holder *holder, struct sge *sge)
{
	const struct mkey *mkey = (const struct mkey *)holder;
	const uint8_t *entry = mkey->entries;
	uint64_t offset = sge->address - holder->iova, round = 0;
	bool repeats = mkey->count && get_bits(entry, 0x20, 32) == REPEAT_KEY;

	if (mkey->is_free || !mkey->count)
		return false;
	if (repeats) {
		uint64_t period = get_bits(entry, 0, 32);

		if (!period || offset / period >= get_bits(entry, 0x40, 32))
			return false;
		round = offset / period;
		offset %= period;
		entry += ENTRY_BYTES;
	}
	for (; entry < mkey->entries + mkey->count * ENTRY_BYTES; entry += ENTRY_BYTES) {
		uint64_t length = repeats ? get_bits(entry, 0x10, 16) : get_bits(entry, 0, 32);

		if (offset < length) {
			*sge = (struct sge){ get_bits(entry, 0x40, 64) +
						     round * get_bits(entry, 0, 16) + offset,
					     MIN(sge->length, length - offset),
					     get_bits(entry, 0x20, 32) };
			return true;
		}
		offset -= length;
	}
	return false;
}

static bool resolve_direct(const struct key_holder *holder, struct sge *sge)
{
	(void)holder;
	(void)sge;
	return unmodelled(false, "traffic through a DEVX key over a UMEM");
}

static void release(struct uobject *object)
{
	key_release((struct key_holder *)object);
}

static bool hold_umem(struct uobject *object, const uint8_t *in)
{
	const struct uobject *umem = uobject_hold(
		object, mlx5_find_by_id(object->file, OBJECT_UMEM, get_bits(in, 0x320, 32)));

	return umem && range_fits(get_bits(in, 0x340, 64), get_bits(in, CONTEXT + 0xc0, 64),
				  umem->pins[0]->length);
}

int mlx5_create_mkey(struct uverbs_file *file, struct uverbs_request *request,
		     const struct mailbox *in)
{
	const uint8_t *context = in->bytes + CONTEXT / 8;
	unsigned int mode = get_bits(context, 0x3, 3) << 2 | get_bits(context, 0x16, 2);
	struct mkey *mkey = UOBJECT_NEW(file, OBJECT_DEVX, struct mkey);
	struct key_holder *holder = &mkey->devx.holder;
	struct mailbox out = {};
	int error = 0;

	if (mode != MODE_MTT && (mode != MODE_KLM || get_bits(in->bytes, 0x300, 32)))
		return unmodelled(-EINVAL, "a DEVX key of mode %u, or made with entries", mode);
	uobject_set_pd(&holder->object,
		       mlx5_find_by_id(file, OBJECT_PD, get_bits(context, 0x68, 24)));
	if (!holder->object.pd || (mode == MODE_MTT && !hold_umem(&holder->object, in->bytes)))
		error = mlx5_refuse_command(request, STATUS_BAD_RESOURCE);
	holder->object.release = release;
	error = uobject_commit(&holder->object, request, error);
	if (error)
		return error;
	while (holder->key >> 8 <= LAST_SPECIAL_INDEX)
		key_assign(holder, 0);
	holder->resolve = mode == MODE_KLM ? resolve_indirect : resolve_direct;
	take_context(mkey, context, UINT64_MAX);
	mkey->capacity = get_bits(context, 0x10, 1) ? get_bits(context, 0x1a0, 32) : 0;
	mkey->devx.opcode = COMMAND_CREATE_MKEY;
	mkey->devx.id = holder->key >> 8;
	put_bits(out.bytes, 0x48, 24, mkey->devx.id);
	request_write(request, FIELD_OUT_BODY, &out, sizeof(out));
	return 0;
}

static struct mkey *mkey_of(const struct qp *qp, const struct work *work)
{
	struct key_holder *holder = key_find(qp->object.device, work->window_key);

	return holder && holder->object.type == OBJECT_DEVX ? (struct mkey *)holder : NULL;
}

static enum wc_status configure(const struct qp *qp, const struct work *work)
{
	struct mkey *mkey = mkey_of(qp, work);
	uint32_t count = work->count < UMR_ENTRIES_BYTE ? 0 : get_bits(work->data, 0x20, 16);

	if (work->count < UMR_ENTRIES_BYTE + count * ENTRY_BYTES)
		return WC_LOC_QP_OP_ERR;
	if (mkey->devx.holder.object.pd != qp->object.pd || count > mkey->capacity)
		return WC_MW_BIND_ERR;
	take_context(mkey, work->data + UMR_CONTEXT_BYTE, get_bits(work->data, 0x40, 64));
	if (!count)
		return WC_SUCCESS;
	if (count > mkey->count)
		mkey->entries = pool_allocate(count * ENTRY_BYTES);
	mkey->count = count;
	memcpy(mkey->entries, work->data + UMR_ENTRIES_BYTE, count * ENTRY_BYTES);
	return WC_SUCCESS;
}

static bool gather_unit(const struct qp *qp, const uint8_t *unit, unsigned int access,
			struct scatter *scatter)
{
	struct sge sge = { get_bits(unit, 0x40, 64), get_bits(unit, 0, 32) ?: BIT(31),
			   get_bits(unit, 0x20, 32) };

	return dma_gather((struct key_user){ qp, qp->object.pd }, &sge, 1, UINT64_MAX, access,
			  scatter);
}

/* Its units name memory for the engine's own use, the source and the destination. */
static enum wc_status copy_memory(const struct qp *qp, const struct work *work)
{
	struct scatter source, destination;

	if (work->count < 3 * ENTRY_BYTES)
		return WC_LOC_QP_OP_ERR;
	if (!key_find(qp->object.device, get_bits(work->data, 0x20, 32)) ||
	    !gather_unit(qp, work->data + ENTRY_BYTES, 0, &source) ||
	    !gather_unit(qp, work->data + 2 * ENTRY_BYTES, IB_UVERBS_ACCESS_LOCAL_WRITE,
			 &destination))
		return WC_LOC_PROT_ERR;
	if (source.length > MIN(destination.length, BIT(LOG_MAX_MEMCPY)))
		return WC_LOC_LEN_ERR;
	dma_move(&destination, &source);
	return WC_SUCCESS;
}

bool mlx5_is_direct_work(const struct qp *qp, const struct work *work)
{
	return work->opcode != OPCODE_UMR || mkey_of(qp, work);
}

enum wc_status mlx5_do_direct_work(const struct qp *qp, const struct work *work)
{
	if (work->opcode == OPCODE_NOP)
		return WC_SUCCESS;
	return work->opcode == OPCODE_UMR ? configure(qp, work) : copy_memory(qp, work);
}
