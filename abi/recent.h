/*
 * Numbers of the uverbs ABI that are newer than the oldest kernel headers we build with (6.1).
 * They carry our own names, so that they never clash with newer headers.
 */
#ifndef ABI_RECENT_H
#define ABI_RECENT_H

#include <stdint.h>

enum {
	RECENT_OBJECT_DMAH = 17,
	RECENT_OBJECT_DMABUF = 18,
	RECENT_METHOD_REG_MR = 5,
	RECENT_METHOD_QUERY_PORT_SPEED = 7,
	RECENT_DRIVER_MANA = 20,
	RECENT_DRIVER_IONIC = 21,
	RECENT_ATTR_CQ_BUFFER_LENGTH = 9,
	RECENT_ATTR_CQ_BUFFER_FD = 10,
	RECENT_ATTR_CQ_BUFFER_OFFSET = 11,
	RECENT_ATTR_CQ_BUFFER = 12,
	RECENT_ATTR_QP_BUFFER = 15,
	RECENT_ATTR_QP_RECEIVE_BUFFER = 16,
	RECENT_ATTR_QP_SEND_BUFFER = 17,
	RECENT_MLX5_ATTR_CQ_UAR = 0x1002,
	RECENT_MLX5_ATTR_CQ_DOORBELL = 0x1003,
	RECENT_MLX5_ATTR_QP_DOORBELL = 0x1002,
	RECENT_MLX5_ATTR_DMABUF_FLAGS = 0x1000,
	RECENT_MLX5_ATTR_UMEM_DMABUF = 0x1006,
	RECENT_MLX5_DATA_DIRECT = 1 << 0,
	RECENT_ACCESS_FLUSH_GLOBAL = 1 << 8,
	RECENT_ACCESS_FLUSH_PERSISTENT = 1 << 9,
};

#define RECENT_DEVICE_CC_DMA_BOUNCE (1ULL << 41)

/* Names the memory of a queue, in place of an address in the driver's data. */
struct recent_buffer {
	uint32_t is_address; /* 0: a range of the dma-buf @fd */
	int32_t fd;
	uint32_t flags;
	uint32_t optional_flags;
	uint64_t start;
	uint64_t length;
};

#endif
