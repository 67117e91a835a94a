#include "fuzz/program/op.h"

#include <assert.h>
#include <strings.h>

extern const struct op *const first_op[] __asm__("__start_verbsfuzz_ops");
extern const struct op *const end_op[] __asm__("__stop_verbsfuzz_ops");

#define PYTHON(class, prefix)                                 \
	{                                                     \
		"pyverbs " class, prefix, class, class ".del" \
	}

const struct kind_description kinds[KIND_COUNT] = {
	[KIND_DEVICE_LIST] = { "device list", "list", "ibv_get_device_list", "ibv_free_device_list",
			       NULL, false },
	[KIND_CONTEXT] = { "context", "ctx", "ibv_open_device", "ibv_close_device", NULL, false },
	[KIND_PD] = { "PD", "pd", "ibv_alloc_pd", "ibv_dealloc_pd", "ibv_unimport_pd", true },
	[KIND_TD] = { "thread domain", "td", "ibv_alloc_td", "ibv_dealloc_td", NULL, true },
	[KIND_CQ] = { "CQ", "cq", "ibv_create_cq", "ibv_destroy_cq", NULL, true },
	[KIND_QP] = { "QP", "qp", "ibv_create_qp", "ibv_destroy_qp", NULL, true },
	[KIND_MEMORY] = { "memory", "mem", "memory", NULL, NULL, false },
	[KIND_MR] = { "MR", "mr", "ibv_reg_mr", "ibv_dereg_mr", "ibv_unimport_mr", true },
	[KIND_MW] = { "window", "mw", "ibv_alloc_mw", "ibv_dealloc_mw", NULL, true },
	[KIND_DM] = { "device memory", "dm", "ibv_alloc_dm", "ibv_free_dm", "ibv_unimport_dm",
		      true },
	[KIND_DMAH] = { "DMA handle", "dmah", "ibv_alloc_dmah", "ibv_dealloc_dmah", NULL, true },
	[KIND_BUF] = { "provider buffer", "buf", "ibv_alloc_buf", "ibv_free_buf", NULL, true },
	[KIND_DMABUF] = { "dma-buf", "fd", "dma_heap_alloc", "close", NULL, false },
	[KIND_UMEM] = { "UMEM", "umem", "mlx5dv_devx_umem_reg", "mlx5dv_devx_umem_dereg",
			"mlx5dv_devx_umem_unimport", true },
	[KIND_CONNECTION] = { "connection", "link", "connect", "disconnect", NULL, true },
	[KIND_MAPPING] = { "mapping", "map", "dmabuf_map", "unmap", NULL, false },
	[KIND_GPU] = { "GPU", "gpu", "open_gpu", "drmClose", NULL, false },
	[KIND_GEM] = { "GEM handle", "gem", "gem_create", "drmCloseBufferHandle", NULL, false },
	[KIND_AMDGPU] = { "amdgpu device", "amdgpu", "amdgpu_device_initialize",
			  "amdgpu_device_deinitialize", NULL, false },
	[KIND_AMDGPU_BO] = { "amdgpu buffer", "bo", "amdgpu_bo_alloc", "amdgpu_bo_free", NULL,
			     false },
	[KIND_RADEON] = { "radeon manager", "manager", "radeon_bo_manager_gem_ctor",
			  "radeon_bo_manager_gem_dtor", NULL, false },
	[KIND_RADEON_BO] = { "radeon buffer", "rbo", "radeon_bo_open", "radeon_bo_unref", NULL,
			     false },
	[KIND_GPU_BUFFER] = { "GPU allocation", "allocation", "dmabuf_alloc", "dmabuf_free", NULL,
			      false },
	[KIND_PY_CONTEXT] = PYTHON("Context", "ctx"),
	[KIND_PY_PD] = PYTHON("PD", "pd"),
	[KIND_PY_MR] = PYTHON("MR", "mr"),
	[KIND_PY_MW] = PYTHON("MW", "mw"),
	[KIND_PY_BIND_INFO] = PYTHON("MWBindInfo", "info"),
	[KIND_PY_BIND] = PYTHON("MWBind", "bind"),
	[KIND_PY_DM] = PYTHON("DM", "dm"),
	[KIND_PY_DMABUF] = PYTHON("DmaBuf", "dmabuf"),
	[KIND_PY_DMAH] = PYTHON("DMAHandle", "dmah"),
	[KIND_PY_BUF] = PYTHON("Buf", "buf"),
	[KIND_PY_UMEM] = PYTHON("Mlx5UMEM", "umem"),

};

static const struct op *by_number[OP_NUMBERS];
static const struct op *following[OP_NUMBERS]; /* the first op with that number or a higher one */
static const struct op *makers[KIND_COUNT], *destroyers[KIND_COUNT], *unimporters[KIND_COUNT];

__attribute__((constructor)) static void index_ops(void)
{
	for (const struct op *const *entry = first_op; entry < end_op; entry++) {
		assert(!by_number[(*entry)->number]);
		by_number[(*entry)->number] = *entry;
	}
	for (unsigned int number = OP_NUMBERS - 1; number--;)
		following[number] = by_number[number] ?: following[number + 1];
	for (enum kind kind = KIND_NONE + 1; kind < KIND_COUNT; kind++) {
		makers[kind] = op_by_name(kinds[kind].maker);
		destroyers[kind] = op_by_name(kinds[kind].destroyer ?: "");
		unimporters[kind] = op_by_name(kinds[kind].unimporter ?: "");
	}
}

const struct op *op_by_number(unsigned int number)
{
	return number < OP_NUMBERS ? by_number[number] : NULL;
}

const struct op *op_next(const struct op *op)
{
	return following[op ? op->number + 1 : 0];
}

const struct op *op_by_name(const char *name)
{
	for_each_op(op)
		if (!strcasecmp(op->name, name))
			return op;
	return NULL;
}

int op_argument_index(const struct op *op, const char *name)
{
	/* An op's own code names its arguments with the very strings of its description. */
	for_each_argument(i, op)
		if (op->arguments[i].name == name)
			return (int)i;
	for_each_argument(i, op)
		if ((op->arguments[i].name[0] | ' ') == (name[0] | ' ') &&
		    !strcasecmp(op->arguments[i].name, name))
			return (int)i;
	return -1;
}

const struct op *kind_maker(enum kind kind)
{
	return makers[kind];
}

const struct op *kind_destroyer(enum kind kind)
{
	return destroyers[kind];
}

const struct op *kind_unimporter(enum kind kind)
{
	return unimporters[kind];
}
