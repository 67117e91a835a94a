/* The numbers that mthca's and mlx4's completions share. */
#ifndef MOCK_PROVIDERS_MELLANOX_H
#define MOCK_PROVIDERS_MELLANOX_H

#include "mock/nic/nic.h"

/* Of a send. The opcode with immediate data follows the one without. */
static inline uint8_t mellanox_opcode(const struct work *work)
{
	static const uint8_t opcodes[WORK_RECEIVE] = {
		[WORK_WRITE] = 0x08,	     [WORK_SEND] = 0x0a,
		[WORK_READ] = 0x10,	     [WORK_COMPARE_AND_SWAP] = 0x11,
		[WORK_FETCH_AND_ADD] = 0x12,
	};

	return opcodes[work->type] + work->has_immediate;
}

/* The remote errors start at 0x12; the local ones are the statuses themselves. */
static inline uint8_t mellanox_syndrome(enum wc_status status)
{
	return status >= WC_REM_INV_REQ_ERR ? status - WC_REM_INV_REQ_ERR + 0x12 : status;
}

#endif
