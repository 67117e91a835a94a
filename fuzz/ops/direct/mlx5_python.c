/* The classes that pyverbs has for mlx5. */
#include "fuzz/ops/python.h"

#define FROM_MLX5DV(names) "from pyverbs.providers.mlx5.mlx5dv import " names "\n"

PYTHON_OP(Mlx5Context, "Mlx5Context", 1002, .summary = "open the device with DEVX",
	  .only = &provider_mlx5, .makes = KIND_PY_CONTEXT,
	  .imports = FROM_MLX5DV("Mlx5Context, Mlx5DVContextAttr"),
	  .source = "Mlx5Context(Mlx5DVContextAttr(1), device)", .run = python_make_plain);

PYTHON_OP(Mlx5UMEM, "Mlx5UMEM", 1068,
	  .summary = "register its own buffer, or the user's, as a UMEM", .only = &provider_mlx5,
	  .makes = KIND_PY_UMEM,
	  .arguments = { USES("ctx", CONTEXT), SIZE("length"), PY_ACCESS, USER_ADDRESS },
	  .imports = FROM_MLX5DV("Mlx5UMEM"),
	  .source = "Mlx5UMEM($ctx, $length, " ADDRESS_IN_PYTHON ", 4096, $access)",
	  .run = python_make_plain);
PYTHON_OP(Mlx5UMEM_imported, "Mlx5UMEM.imported", 1069,
	  .summary = "export a UMEM, and import the result", .only = &provider_mlx5,
	  .makes = KIND_PY_UMEM, .arguments = { USES("ctx", CONTEXT), USES("umem", UMEM) },
	  .imports = FROM_MLX5DV("Mlx5UMEM"),
	  .source = "Mlx5UMEM.import_umem($ctx, $umem.export())", .run = python_make_imported);
LIFE_OF(Mlx5UMEM, UMEM, "umem", 1070, "$umem.umem_id, $umem.umem_addr");
