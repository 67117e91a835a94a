/*
 * The cap on a program's memory, the host's and a GPU's together.
 *
 * It counts all that the program has ever allocated, because a registration or a dma-buf can keep
 * memory after its release. Only what is allocated can be pinned, so this caps pinning too.
 */
#ifndef REAL_CAP_H
#define REAL_CAP_H

#include "abi/uverbs.h"

void cap_set(uint64_t bytes);
/* Each gives 0, or -ENOMEM if it would pass the cap. */
int cap_charge(uint64_t bytes);
int cap_charge_request(const struct uverbs_request *request);
int cap_charge_ioctl(unsigned long number, const void *argument);
/* For an allocation that failed: undoes the latest charge. */
void cap_refund(void);

#endif
