#include "mock/providers/provider.h"

const struct provider *provider_find(enum provider_id id)
{
	static const struct provider *const providers[PROVIDER_COUNT] = {
		[PROVIDER_MLX5] = &provider_mlx5,
		[PROVIDER_RXE] = &provider_rxe,
	};

	return providers[id];
}
