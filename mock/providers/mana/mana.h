/* What mana's driver and its completion writer share. */
#ifndef MOCK_PROVIDERS_MANA_MANA_H
#define MOCK_PROVIDERS_MANA_MANA_H

#include "mock/providers/driver.h"

/* Of an RC QP, since it was last reset. */
struct mana_qp {
	uint32_t packets;	/* that its sends have taken */
	uint32_t receive_bytes; /* that its receives have taken in their ring */
	bool send_failed, receive_failed;
};

extern const struct queue_operations mana_queues;

#endif
