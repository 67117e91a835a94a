/* What every way of making a CQ shares. */
#ifndef FUZZ_OPS_CQ_H
#define FUZZ_OPS_CQ_H

#include "fuzz/ops/compat.h"

extern const struct constant completion_fields[];

#define CQ_ARGUMENTS OBJECT("ctx", CONTEXT, 0), NUMBER("cqe", 32, 16), NUMBER("comp_vector", 32, 0)
#define CQ_EX_ARGUMENTS                                                                    \
	CQ_ARGUMENTS, OBJECT("parent_domain", PD, USE_OPTIONAL | USE_LIBRARY_HOLDS),       \
		FLAGS("wc_flags", 64, completion_fields, 0),                               \
		FLAGS("flags", 32,                                                         \
		      CONSTANTS({ "SINGLE_THREADED", IBV_CREATE_CQ_ATTR_SINGLE_THREADED }, \
				{ "IGNORE_OVERRUN", IBV_CREATE_CQ_ATTR_IGNORE_OVERRUN }),  \
		      0),                                                                  \
		FLAGS("extra_mask", 32, NULL, 0)

#define CHANNEL_ARGUMENT LATER_OBJECT("channel", CHANNEL, USE_LIBRARY_HOLDS)

void expect_cq(struct step *step);
/* The same for CQ_EX_ARGUMENTS and CHANNEL_ARGUMENT, from which it fills @attr. False if the call
 * is to be skipped. */
bool expect_cq_ex(struct step *step, struct ibv_cq_init_attr_ex *attr);
void cq_made(struct step *step, struct ibv_cq *cq, bool extended);

#endif
