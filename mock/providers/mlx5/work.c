/*
 * mlx5: work queue entries, as the device reads them. All are big-endian.
 * An entry is made of units of 16 bytes, and a send entry takes whole blocks of 64.
 */
#include <endian.h>
#include <string.h>

#include "mock/providers/mlx5/mlx5.h"

#define UNIT 16
#define WANTS_EVENT 0x02
#define WANTS_COMPLETION 0x08
#define INLINE_DATA BIT(31)
#define LKEY_END_OF_LIST 0x100

enum {
	OPCODE_NOP = 0x00,
	OPCODE_SEND_AND_INVALIDATE = 0x01,
	OPCODE_WRITE = 0x08,
	OPCODE_WRITE_IMMEDIATE = 0x09,
	OPCODE_SEND = 0x0a,
	OPCODE_SEND_IMMEDIATE = 0x0b,
	OPCODE_READ = 0x10,
	OPCODE_COMPARE_AND_SWAP = 0x11,
	OPCODE_FETCH_AND_ADD = 0x12,
	OPCODE_CHANGE_KEY = 0x25, /* UMR */
	OPCODE_MEMCPY = 0x2f,
};

struct control_unit {
	uint32_t index_and_opcode, qp_and_units;
	uint8_t unused[3], flags;
	uint32_t immediate;
};

struct data_unit {
	uint32_t length, key;
	uint64_t address;
};

struct remote_unit {
	uint64_t address;
	uint32_t key, unused;
};

struct datagram_units {
	uint32_t qkey, unused1, qp;
	uint16_t unused2, lid;
	uint8_t unused3[12];
	uint32_t grh_and_flow;
	uint8_t gid[16];
};

#define WITH_GRH BIT(30)

/* What follows the control unit of OPCODE_CHANGE_KEY: which members to set, and their values. */
struct key_change {
	uint8_t checks, unused1[3];
	uint16_t translation_units, unused2;
	uint64_t members;
	uint8_t unused3[32];
	uint8_t state, unused4, rights, unused5;
	uint32_t qp_and_key_byte;
	uint8_t unused6[8];
	uint64_t start, length;
	uint8_t unused7[32];
	struct data_unit translation;
};

#define CHECK_FREE BIT(5)
#define CHECK_QP BIT(3)
#define STATE_FREE BIT(6)
#define MEMBER_LENGTH BIT(0)
#define MEMBER_START BIT(6)
#define MEMBER_KEY_BYTE BIT(13)
#define MEMBER_QP BIT(14)
#define MEMBER_REMOTE_READ BIT(19)
#define MEMBER_REMOTE_WRITE BIT(20)
#define MEMBER_STATE BIT(29)
#define RIGHT_REMOTE_READ BIT(4)
#define RIGHT_REMOTE_WRITE BIT(5)

static void take_data(struct work *work, const uint8_t *at, const uint8_t *end)
{
	for (struct data_unit unit; at < end; at += UNIT) {
		memcpy(&unit, at, sizeof(unit));
		unit = (struct data_unit){ be32toh(unit.length), be32toh(unit.key),
					   be64toh(unit.address) };
		if (work->type == WORK_RECEIVE && unit.key == LKEY_END_OF_LIST)
			return;
		if (work->type == WORK_RECEIVE || !(unit.length & INLINE_DATA)) {
			/* A length of 0 stands for 2 GiB. */
			work->sges[work->count++] =
				(struct sge){ unit.address, unit.length ?: BIT(31), unit.key };
			continue;
		}
		at += sizeof(unit.length);
		unit.length &= ~INLINE_DATA;
		if (work->count || unit.length > (size_t)(end - at)) {
			work->type = WORK_MALFORMED;
			return;
		}
		work->is_inline = true;
		work->count = unit.length;
		memcpy(work->data, at, work->count);
		return;
	}
}

static const enum work_type types[] = {
	[OPCODE_SEND_AND_INVALIDATE] = WORK_SEND_AND_INVALIDATE,
	[OPCODE_WRITE] = WORK_WRITE,
	[OPCODE_WRITE_IMMEDIATE] = WORK_WRITE,
	[OPCODE_SEND] = WORK_SEND,
	[OPCODE_SEND_IMMEDIATE] = WORK_SEND,
	[OPCODE_READ] = WORK_READ,
	[OPCODE_COMPARE_AND_SWAP] = WORK_COMPARE_AND_SWAP,
	[OPCODE_FETCH_AND_ADD] = WORK_FETCH_AND_ADD,
	[OPCODE_CHANGE_KEY] = WORK_BIND,
	[OPCODE_NOP] = WORK_BIND, /* like a bind, these two stay within the device */
	[OPCODE_MEMCPY] = WORK_BIND,
};

/* An entry that is too short for its opcode is malformed. */
static void take_units(struct work *work, void *to, size_t size, const uint8_t **at,
		       const uint8_t *end)
{
	if (size > (size_t)(end - *at)) {
		work->type = WORK_MALFORMED;
		return;
	}
	memcpy(to, *at, size);
	*at += size;
}

/* The segment of a raw packet ends with as much of its header as it says. */
static void skip_ethernet(struct work *work, const uint8_t **at, const uint8_t *end)
{
	uint8_t segment[MAX_INLINE_BYTES] = {};

	take_units(work, segment, UNIT, at, end);
	take_units(work, segment, align_up(14 + (segment[12] << 8 | segment[13]), UNIT) - UNIT, at,
		   end);
}

static void decode_send(const struct qp *qp, struct work *work, const uint8_t *at,
			const uint8_t *end)
{
	struct datagram_units datagram = {};
	struct remote_unit remote = {};
	uint64_t operands[2] = {};
	uint32_t xrc[4] = {};

	work->type = work->opcode < ARRAY_SIZE(types) ? types[work->opcode] : WORK_MALFORMED;
	work->has_immediate =
		work->opcode == OPCODE_WRITE_IMMEDIATE || work->opcode == OPCODE_SEND_IMMEDIATE;
	if (!work->type) {
		unmodelled(0, "mlx5 work request %#x", work->opcode);
		return;
	}
	if (qp->type == IB_UVERBS_QPT_XRC_INI) {
		take_units(work, &xrc, sizeof(xrc), &at, end);
		work->remote_srqn = be32toh(xrc[0]);
	}
	if (work->type == WORK_BIND) {
		work->count = end - at;
		memcpy(work->data, at, work->count);
		return;
	}
	if (qp->type == IB_UVERBS_QPT_RAW_PACKET)
		skip_ethernet(work, &at, end);
	else if (qp->type == IB_UVERBS_QPT_UD)
		take_units(work, &datagram, sizeof(datagram), &at, end);
	else if (work->type != WORK_SEND && work->type != WORK_SEND_AND_INVALIDATE)
		take_units(work, &remote, sizeof(remote), &at, end);
	if (is_atomic(work->type))
		take_units(work, operands, sizeof(operands), &at, end);
	work->qkey = be32toh(datagram.qkey);
	work->remote_qpn = be32toh(datagram.qp) & 0xffffff;
	work->address.lid = be16toh(datagram.lid);
	work->address.is_global =
		be32toh(datagram.grh_and_flow) & WITH_GRH || has_ethernet(qp->object.device);
	memcpy(work->address.gid, datagram.gid, sizeof(datagram.gid));
	work->remote =
		(struct sge){ .address = be64toh(remote.address), .key = be32toh(remote.key) };
	work->operand = be64toh(operands[0]);
	work->compare = be64toh(operands[1]);
	take_data(work, at, end);
}

static void read_block(const struct qp *qp, uint16_t index, uint8_t *to)
{
	const struct mlx5_queue_pair *queues = qp->driver_data;
	bool apart = qp->type == IB_UVERBS_QPT_RAW_PACKET;
	uint64_t start = apart ? 0 : (uint64_t)queues->receive_entries << queues->receive_shift;

	pin_read(qp->object.pins[apart ? PIN_SEND_QUEUE : PIN_QUEUE],
		 start + (uint64_t)(index % queues->send_blocks) * SEND_BLOCK_BYTES, to,
		 SEND_BLOCK_BYTES);
}

static bool next_send(struct qp *qp, struct work *work)
{
	struct mlx5_queue_pair *queues = qp->driver_data;
	uint16_t posted =
		queues->send_blocks ? doorbell_record(&qp->object, RECORD_SEND) - queues->sent : 0;
	uint8_t entry[MAX_INLINE_BYTES];
	struct control_unit control;
	size_t size, blocks;

	if (!posted)
		return false;
	read_block(qp, queues->sent, entry);
	memcpy(&control, entry, sizeof(control));
	size = (size_t)(be32toh(control.qp_and_units) & 0x3f) * UNIT;
	blocks = align_up(size, SEND_BLOCK_BYTES) / SEND_BLOCK_BYTES;
	work->id = queues->sent;
	work->opcode = be32toh(control.index_and_opcode) & 0xff;
	work->signalled = control.flags & WANTS_COMPLETION;
	work->solicited = control.flags & WANTS_EVENT;
	work->window_key = be32toh(control.immediate);
	work->immediate = control.immediate;
	/* The device checks that the entry is whole, its own, and the one that it expects. */
	if (!size || blocks > MIN(posted, queues->send_blocks) ||
	    be32toh(control.qp_and_units) >> 8 != qp->number ||
	    (uint16_t)(be32toh(control.index_and_opcode) >> 8) != queues->sent) {
		queues->sent += posted;
		return true;
	}
	for (size_t block = 1; block < blocks; block++)
		read_block(qp, queues->sent + block, entry + block * SEND_BLOCK_BYTES);
	queues->sent += blocks;
	decode_send(qp, work, entry + UNIT, entry + size);
	return true;
}

/* An SRQ is a list, and the first unit of each entry names the next. */
static bool next_shared_receive(struct srq *srq, struct work *work)
{
	uint8_t entry[MAX_INLINE_BYTES];

	if ((uint16_t)srq->receives.taken ==
	    (uint16_t)doorbell_record(&srq->object, RECORD_RECEIVE))
		return false;
	work->id = srq->next;
	pin_read(srq->object.pins[PIN_QUEUE],
		 (uint64_t)(srq->next & srq->entries) * srq->entry_size, entry, srq->entry_size);
	srq->next = entry[2] << 8 | entry[3];
	take_data(work, entry + UNIT, entry + srq->entry_size);
	return true;
}

static bool next_receive(struct qp *qp, struct work *work)
{
	struct mlx5_queue_pair *queues = qp->driver_data;
	size_t size = BIT(queues->receive_shift);
	uint8_t entry[MAX_INLINE_BYTES];

	if (qp->srq)
		return next_shared_receive(qp->srq, work);
	if (!queues->receive_entries ||
	    queues->received == (uint16_t)doorbell_record(&qp->object, RECORD_RECEIVE))
		return false;
	work->id = queues->received++;
	pin_read(qp->object.pins[PIN_QUEUE], work->id % queues->receive_entries * size, entry,
		 size);
	take_data(work, entry + (queues->has_signatures ? UNIT : 0), entry + size);
	return true;
}

static void set_right(struct mw *mw, const struct key_change *change, uint64_t member,
		      uint8_t right, unsigned int access)
{
	if (be64toh(change->members) & member)
		mw->holder.access =
			(mw->holder.access & ~access) | (change->rights & right ? access : 0);
}

/* The device finds the window by its index alone, and looks at the MR only when it is used. */
static enum wc_status change_window(struct qp *qp, const struct work *work)
{
	const struct device *device = qp->object.device;
	struct mw *mw = nic_find_window(device, work->window_key);
	struct key_change change = {};
	uint64_t members;

	if (mlx5_is_direct_work(qp, work))
		return mlx5_do_direct_work(qp, work);
	memcpy(&change, work->data, MIN(work->count, sizeof(change)));
	members = be64toh(change.members);
	if (work->count <
	    (change.translation_units ? sizeof(change) : offsetof(struct key_change, translation)))
		return WC_LOC_QP_OP_ERR;
	if (!mw || mw->holder.object.pd != qp->object.pd)
		return WC_MW_BIND_ERR;
	if ((change.checks & CHECK_FREE && mw->holder.length) ||
	    (change.checks & CHECK_QP && mw->qp_number != qp->number))
		return WC_MW_BIND_ERR;

	if (members & MEMBER_KEY_BYTE)
		mw->holder.key =
			(mw->holder.key & ~0xffU) | (be32toh(change.qp_and_key_byte) & 0xff);
	if (members & MEMBER_QP)
		mw->qp_number = be32toh(change.qp_and_key_byte) >> 8;
	if (members & MEMBER_START)
		mw->holder.iova = be64toh(change.start);
	if (members & MEMBER_LENGTH)
		mw->holder.length = be64toh(change.length);
	set_right(mw, &change, MEMBER_REMOTE_READ, RIGHT_REMOTE_READ, IB_UVERBS_ACCESS_REMOTE_READ);
	set_right(mw, &change, MEMBER_REMOTE_WRITE, RIGHT_REMOTE_WRITE,
		  IB_UVERBS_ACCESS_REMOTE_WRITE);
	if (change.translation_units) {
		mw->mr_key = be32toh(change.translation.key);
		mw->mr_address = be64toh(change.translation.address);
		mw->holder.length = MIN(mw->holder.length, be32toh(change.translation.length));
	}
	if (members & MEMBER_STATE && change.state & STATE_FREE)
		mw_unbind(mw);
	return WC_SUCCESS;
}

static void reset(struct qp *qp)
{
	struct mlx5_queue_pair *queues = qp->driver_data;

	queues->sent = 0;
	queues->received = 0;
}

const struct queue_operations mlx5_queues = {
	.rings_by_store = true,
	.receive_fault = WC_LOC_PROT_ERR,
	.receive_too_short = WC_LOC_LEN_ERR,
	.next_send = next_send,
	.next_receive = next_receive,
	.complete = mlx5_complete,
	.change_window = change_window,
	.reset = reset,
	.unpolled = mlx5_unpolled,
	.notice_arming = mlx5_notice_arming,
};
