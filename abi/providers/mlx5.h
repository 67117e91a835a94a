/* What others need of mlx5: the variables that it reads, as rows for abi/settings.c, and a size. */
#ifndef ABI_PROVIDERS_MLX5_H
#define ABI_PROVIDERS_MLX5_H

#include "base/util.h"

#define MLX5_ALLOCATION_TYPES WORDS("ANON", "HUGE", "CONTIG", "PREFER_CONTIG", "PREFER_HUGE", "ALL")

#define MLX5_VARIABLES                                                                             \
	[SETTING_CQE_SIZE] = VARIABLE("MLX5_CQE_SIZE", 256, "bytes in a completion"),              \
	[SETTING_TOTAL_UUARS] = VARIABLE("MLX5_TOTAL_UUARS", 4096, "doorbell registers"),          \
	[SETTING_LOW_LATENCY_UUARS] =                                                              \
		VARIABLE("MLX5_NUM_LOW_LAT_UUARS", 4096, "of which dedicated to one QP"),          \
	[SETTING_SHUT_UP_BF] = VARIABLE("MLX5_SHUT_UP_BF", 1, "use no BlueFlame register"),        \
	[SETTING_PREFER_BF] = VARIABLE("MLX5_POST_SEND_PREFER_BF", 1, "post through BlueFlame"),   \
	[SETTING_SINGLE_THREADED] = VARIABLE("MLX5_SINGLE_THREADED", 1, "take no spin locks"),     \
	[SETTING_SCATTER_TO_CQE] =                                                                 \
		VARIABLE("MLX5_SCATTER_TO_CQE", 1, "small messages arrive in the completion"),     \
	[SETTING_QP_SIGNATURE] = VARIABLE("MLX5_QP_SIGNATURE", 1, "sign work requests"),           \
	[SETTING_DEBUG_FILE] = VARIABLE_OF("MLX5_DEBUG_FILE", WORDS("/dev/null"), "where to log"), \
	[SETTING_CQ_ALLOC_TYPE] =                                                                  \
		VARIABLE_OF("MLX_CQ_ALLOC_TYPE", MLX5_ALLOCATION_TYPES, "memory for CQs"),         \
	[SETTING_QP_ALLOC_TYPE] =                                                                  \
		VARIABLE_OF("MLX_QP_ALLOC_TYPE", MLX5_ALLOCATION_TYPES, "memory for QPs"),         \
	[SETTING_MR_ALLOC_TYPE] = VARIABLE_OF("MLX_MR_ALLOC_TYPE", MLX5_ALLOCATION_TYPES,          \
					      "memory for ibv_alloc_buf()"),                       \
	[SETTING_HUGE_CQ] = VARIABLE_OF("HUGE_CQ", WORDS("y"), "huge pages for CQs"),              \
	[SETTING_HUGE_RC] = VARIABLE_OF("HUGE_RC", WORDS("y"), "huge pages for RC QPs"),           \
	[SETTING_CQ_MAX_BLOCK] = VARIABLE("MLX_CQ_MAX_LOG2_CONTIG_BSIZE", 64,                      \
					  "the largest block of a contiguous CQ"),                 \
	[SETTING_CQ_MIN_BLOCK] = VARIABLE("MLX_CQ_MIN_LOG2_CONTIG_BSIZE", 64, "and the smallest")

/* mlx5_ib_create_srq(): a link to the next entry, and the SGEs. */
static inline uint64_t mlx5_srq_entry_size(uint32_t max_sge)
{
	return MAX(power_of_two_above(16 + 16ULL * max_sge), 32);
}

#endif
