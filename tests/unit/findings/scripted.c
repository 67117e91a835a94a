/* The kinds that no scene in this process can reach, and the shell tests that do. */
#include "tests/unit/findings/scenes.h"

const struct scripted scripted_kinds[] = {
	/* Of a whole program under `exec` */
	{ FINDING_FD_LEFT_AT_EXIT, "exec/mistakes.sh", "dma-buf", "use_gpu" },
	{ FINDING_OBJECT_LEFT_AT_EXIT, "exec/mistakes.sh", "PD", "main" },
	{ FINDING_OBJECT_LEFT_AT_CLOSE, "exec/mistakes.sh", "PD", "main" },
	{ FINDING_FREED_WHILE_REGISTERED, "exec/mistakes.sh", NULL, "use_memory" },
	{ FINDING_UNMAPPED_WHILE_REGISTERED, "exec/mistakes.sh", NULL, "use_memory" },
	{ FINDING_SIGNAL, "exec/sweep.sh", "SIGABRT", "register_memory" },
	{ FINDING_NO_EXIT, "exec/sweep.sh", NULL, "register_memory" },

	/* Of whoever supervises a real machine */
	{ FINDING_PROCESS_ENDS, "real/host.sh", NULL, "cuda_alloc" },
	{ FINDING_HOST_RESTART, "real/host.sh", NULL, "the host" },
	{ FINDING_KERNEL_REPORT, "real/kernel.sh", "warning", "one" },
	{ FINDING_KERNEL_STALL, "real/kernel.sh", NULL, "the guest" },

	/* Of the build with MSan */
	{ FINDING_UNINITIALISED_VALUE, "upstream/memory.sh", NULL, "erdma_alloc_pd" },
	{ FINDING_UNINITIALISED_REQUEST, "upstream/memory.sh", NULL, "ibv_cmd_alloc_mw" },
	{ FINDING_UNINITIALISED_RESERVED, "upstream/memory.sh", NULL, "ibv_icmd_create_cq" },

	/* Of the build with pyverbs */
	{ FINDING_UNRAISABLE, "command/pyverbs.sh", NULL, "MR._allocate_buffer" },
	{ FINDING_UNAVOIDABLE_EXCEPTION, "command/pyverbs.sh", NULL, "PD.del" },
	{},
};
