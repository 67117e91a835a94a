/*
 * The providers, and sets of them. Their order is part of the binary format: only append.
 */
#ifndef SEAM_PROVIDERS_H
#define SEAM_PROVIDERS_H

#include "base/util.h"

#define FOR_EACH_PROVIDER(row)                                                                    \
	row(MLX5, mlx5) row(RXE, rxe) row(EFA, efa) row(IRDMA, irdma) row(BNXT_RE, bnxt_re)       \
		row(HNS, hns) row(MANA, mana) row(IONIC, ionic) row(ERDMA, erdma) row(MLX4, mlx4) \
			row(QEDR, qedr) row(CXGB4, cxgb4) row(MTHCA, mthca) row(OCRDMA, ocrdma)   \
				row(SIW, siw) row(VMW_PVRDMA, vmw_pvrdma)                         \
					row(HFI1VERBS, hfi1verbs) row(IPATHVERBS, ipathverbs)

#define PROVIDER_ID(id, name) PROVIDER_##id,
enum provider_id {
	FOR_EACH_PROVIDER(PROVIDER_ID) PROVIDER_COUNT
};

#define ONLY(provider) BIT(PROVIDER_##provider)

/* The fake kernel has these in every release, and does the work that is posted to them. */
#define WHOLLY_MODELLED (ONLY(MLX5) | ONLY(RXE))
/* It has these only in its newest release, and the rest in its newest two. */
#define RECENT_PROVIDERS (ONLY(MANA) | ONLY(IONIC))
/* libibverbs finds these only by their driver's id, which sysfs does not tell. */
#define FOUND_BY_NETLINK (ONLY(MANA) | ONLY(IONIC) | ONLY(SIW))

static inline bool provider_in(uint64_t provider, uint64_t set)
{
	return set & BIT(provider);
}

#endif
