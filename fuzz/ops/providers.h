/* Which providers have what. Without a set, an op is for all. */
#ifndef FUZZ_OPS_PROVIDERS_H
#define FUZZ_OPS_PROVIDERS_H

#include "fuzz/executor/step.h"

#define WITH_THREAD_DOMAINS (ONLY(MLX5) | ONLY(EFA) | ONLY(HNS) | ONLY(IONIC))
#define WITH_PARENT_DOMAINS (WITH_THREAD_DOMAINS | ONLY(MANA))
/* These refuse to destroy a domain that is in use. With the others, the caller must not try. */
#define COUNTING_DOMAINS (ONLY(MLX5) | ONLY(EFA) | ONLY(HNS))
#define WITH_DMABUF \
	(ONLY(MLX5) | ONLY(EFA) | ONLY(IRDMA) | ONLY(BNXT_RE) | ONLY(MANA) | ONLY(IONIC))
#define WITH_REREG (ONLY(MLX5) | ONLY(IRDMA) | ONLY(HNS) | ONLY(MLX4))
#define WITH_DEVICE_MEMORY (ONLY(MLX5) | ONLY(MANA))
#define WITH_TYPE_1_BINDS (WHOLLY_MODELLED | ONLY(IRDMA) | ONLY(IONIC) | ONLY(MLX4))
#define WITH_WINDOWS (WITH_TYPE_1_BINDS | ONLY(MANA))
#define WITH_WR_BINDS (WHOLLY_MODELLED | ONLY(IONIC))
#define WITH_EXTENDED_CQS \
	(WHOLLY_MODELLED | ONLY(EFA) | ONLY(IRDMA) | ONLY(HNS) | ONLY(IONIC) | ONLY(MLX4))
#define WITH_EXTENDED_QPS                                                                     \
	(WHOLLY_MODELLED | ONLY(EFA) | ONLY(BNXT_RE) | ONLY(HNS) | ONLY(IONIC) | ONLY(MLX4) | \
	 ONLY(QEDR))
/* Not efa, which has no RC, nor those that are only iWARP and need a connection manager. */
#define WITH_CONNECTIONS \
	((BIT(PROVIDER_COUNT) - 1) & ~(ONLY(EFA) | ONLY(ERDMA) | ONLY(CXGB4) | ONLY(SIW)))

static inline bool provider_is_in(uint64_t set)
{
	return provider_in(setting(SETTING_PROVIDER), set);
}

/* For a call that mlx5 and rxe refuse, though no man page says that every provider must. */
static inline void doubtful_if(struct step *step, bool condition, const char *reason)
{
	if (provider_is_in(WHOLLY_MODELLED))
		invalid_if(step, condition, reason);
	else
		unsure_if(step, condition);
}

/* Whether posted work gets done. Where it does not, binds are posted and not waited for. */
static inline bool device_does_work(void)
{
	return seam.backend->machine || provider_is_in(WHOLLY_MODELLED);
}

#endif
