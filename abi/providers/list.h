/* The table of providers. Their order is part of the binary format: only append. */
#ifndef ABI_PROVIDERS_LIST_H
#define ABI_PROVIDERS_LIST_H

#include "abi/providers/mlx5.h"

/* clang-format off */
#define FOR_EACH_PROVIDER(row) \
	row(mlx5) \
	row(rxe) \
	row(efa) \
	row(irdma) \
	row(bnxt_re) \
	row(hns) \
	row(mana) \
	row(ionic) \
	row(erdma) \
	row(mlx4) \
	row(qedr) \
	row(cxgb4) \
	row(mthca) \
	row(ocrdma) \
	row(siw) \
	row(vmw_pvrdma) \
	row(hfi1verbs) \
	row(ipathverbs)
/* clang-format on */

/* The rows of the table of settings that belong to one provider. */
#define PROVIDER_VARIABLES MLX5_VARIABLES

#endif
