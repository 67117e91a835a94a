/* Where the driver's part of a request for a CQ or a QP names the memory that is to be pinned. */
#include <string.h>

#include <rdma/ib_user_ioctl_verbs.h>

#include "abi/recent.h"
#include "abi/tables.h"

#define MAX_DRIVER_BYTES 64

struct queue_memory {
	uint8_t address; /* offsets in the driver's data */
	uint8_t length;
	enum {
		NO_MORE,
		FIRST_BYTE, /* the kernel works the length out. This much is pinned in any case. */
		NEEDED,	    /* likewise, and even if the address is 0 */
		GIVEN,
	} extent;
};

#define AT(address)                    \
	{                              \
		address, 0, FIRST_BYTE \
	}
#define RING(address)              \
	{                          \
		address, 0, NEEDED \
	}
#define SIZED(address, length)         \
	{                              \
		address, length, GIVEN \
	}

/* The first row that fits counts. */
static const struct {
	uint32_t driver;
	enum object_type type;
	struct queue_memory parts[MAX_PINS];
	unsigned int qp_type; /* or 0 for any */
} layouts[] = {
	{ RDMA_DRIVER_BNXT_RE, OBJECT_CQ, { RING(0) } },
	{ RDMA_DRIVER_BNXT_RE, OBJECT_QP, { AT(0), AT(8) } },
	{ RDMA_DRIVER_ERDMA, OBJECT_CQ, { AT(0), SIZED(8, 16) } },
	{ RDMA_DRIVER_ERDMA, OBJECT_QP, { AT(0), SIZED(8, 16) } },
	{ RDMA_DRIVER_HNS, OBJECT_CQ, { RING(0), AT(8) } },
	{ RDMA_DRIVER_HNS, OBJECT_QP, { AT(0), AT(8), AT(24) } },
	{ RECENT_DRIVER_IONIC, OBJECT_CQ, { SIZED(0, 8), SIZED(16, 24) } },
	{ RECENT_DRIVER_IONIC, OBJECT_QP, { SIZED(0, 8), SIZED(16, 24) } },
	{ RECENT_DRIVER_MANA, OBJECT_CQ, { RING(0) } },
	{ RECENT_DRIVER_MANA, OBJECT_QP, { SIZED(0, 8) }, IB_UVERBS_QPT_RAW_PACKET },
	{ RECENT_DRIVER_MANA,
	  OBJECT_QP,
	  { SIZED(0, 32), SIZED(8, 36), SIZED(16, 40), SIZED(24, 44) } },
	{ RDMA_DRIVER_MLX4, OBJECT_CQ, { RING(0), AT(8) } },
	{ RDMA_DRIVER_MLX4, OBJECT_QP, { AT(0), AT(8) } },
	{ RDMA_DRIVER_MTHCA, OBJECT_CQ, { AT(8), AT(16) } },
	{ RDMA_DRIVER_MTHCA, OBJECT_QP, { AT(8), AT(16) } },
	{ RDMA_DRIVER_QEDR, OBJECT_CQ, { SIZED(0, 8) } },
	{ RDMA_DRIVER_QEDR, OBJECT_QP, { SIZED(8, 16), SIZED(24, 32) } },
	{ RDMA_DRIVER_VMW_PVRDMA, OBJECT_CQ, { SIZED(0, 8) } },
	{ RDMA_DRIVER_VMW_PVRDMA, OBJECT_QP, { SIZED(0, 16), SIZED(8, 20) } },
};

static void pin_parts(const struct uverbs_request *request, const struct queue_memory *parts,
		      struct event *event)
{
	char data[MAX_DRIVER_BYTES];

	request_read(request, FIELD_DRIVER_IN, data, sizeof(data));
	for (size_t i = 0; i < MAX_PINS && parts[i].extent; i++) {
		uint64_t address;
		uint32_t length = 1;

		memcpy(&address, data + parts[i].address, sizeof(address));
		if (parts[i].extent == GIVEN)
			memcpy(&length, data + parts[i].length, sizeof(length));
		if (address || parts[i].extent != FIRST_BYTE)
			event_pin(event, address, length);
	}
}

void uverbs_queue_pins(const struct uverbs_request *request, struct event *event)
{
	const struct uverbs_driver *driver = uverbs_driver(request->driver);

	if (driver && driver->queue_pins) {
		driver->queue_pins(request, event);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		if (layouts[i].driver == request->driver && layouts[i].type == event->object &&
		    (!layouts[i].qp_type ||
		     layouts[i].qp_type == request_get(request, FIELD_TYPE))) {
			pin_parts(request, layouts[i].parts, event);
			return;
		}
	}
}
