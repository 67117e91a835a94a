/* What every way of making a WQ shares. */
#ifndef FUZZ_OPS_WQ_H
#define FUZZ_OPS_WQ_H

#include "fuzz/ops/compat.h"

#define WQ_ARGUMENTS                                                                 \
	OBJECT("pd", PD, USE_KERNEL_HOLDS), OBJECT("cq", CQ, USE_KERNEL_HOLDS),      \
		NUMBER("max_wr", 32, 8), NUMBER("max_sge", 32, 1),                   \
		FLAGS("create_flags", 32,                                            \
		      CONSTANTS({ "CVLAN_STRIPPING", IBV_WQ_FLAGS_CVLAN_STRIPPING }, \
				{ "SCATTER_FCS", IBV_WQ_FLAGS_SCATTER_FCS },         \
				{ "DELAY_DROP", IBV_WQ_FLAGS_DELAY_DROP }),          \
		      0)

/* Fills @attr from WQ_ARGUMENTS, and says what must come of the call. */
void expect_wq(struct step *step, struct ibv_wq_init_attr *attr);
void wq_made(struct step *step, struct ibv_wq *wq, const struct ibv_wq_init_attr *attr);

#endif
