/* The kinds that no scene in this process can reach, and the shell tests that do. */
#include "tests/unit/findings/scenes.h"

const struct scripted scripted_kinds[] = {
	/* Of a whole program under `exec` */
	{ FINDING_FD_LEFT_AT_EXIT, "exec/mistakes.sh", "dma-buf", "use_gpu" },
	{ FINDING_OBJECT_LEFT_AT_EXIT, "exec/mistakes.sh", "PD", "main" },
	{ FINDING_OBJECT_LEFT_AT_CLOSE, "exec/mistakes.sh", "PD", "main" },
	{ FINDING_FREED_WHILE_REGISTERED, "exec/mistakes.sh", NULL, "use_memory" },
	{ FINDING_UNMAPPED_WHILE_REGISTERED, "exec/mistakes.sh", NULL, "use_memory" },
	{ FINDING_STALE_MR, "exec/misuse.sh", NULL, "post" },
	{ FINDING_WORK_WITH_DEAD_KEY, "exec/misuse.sh", "rkey", "post" },
	{ FINDING_DEAD_OBJECT, "exec/misuse.sh", "MR", "dead_object" },
	{ FINDING_USE_AFTER_CLOSE, "exec/misuse.sh", NULL, "dead_descriptor" },
	{ FINDING_CQ_OVERRUN, "exec/misuse.sh", NULL, "new_qp" },
	{ FINDING_CHILD_DESTROYS, "exec/misuse.sh", "CQ", "child_destroys" },
	{ FINDING_CHILD_POSTS, "exec/misuse.sh", NULL, "post_receive" },
	{ FINDING_CHANGED_IN_FLIGHT, "exec/misuse.sh", NULL, "post" },
	{ FINDING_RELEASED_IN_FLIGHT, "exec/misuse.sh", "buffer", "freed_receive" },
	{ FINDING_NOT_DRAINED, "exec/misuse.sh", NULL, "destroy_qp" },
	{ FINDING_UNACKNOWLEDGED, "exec/misuse.sh", "CQ", "destroy_qp" },
	{ FINDING_LIST_LEFT_AT_EXIT, "exec/misuse.sh", "device list", "list" },
	{ FINDING_ID_LEFT_AT_CLOSE, "exec/misuse.sh", "cm id", "cm_id" },
	{ FINDING_HANDLE_LEFT_AT_CLOSE, "exec/misuse.sh", "GEM handle", "gem_handle" },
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

	/* Of two threads */
	{ FINDING_THREADS_DEADLOCK, "upstream/races.sh", NULL, "mlx5_spin_lock" },
	{ FINDING_DATA_RACE, "upstream/races.sh", NULL, "ibv_get_device_list" },
	{ FINDING_INTENDED_RACE, "upstream/races.sh", NULL, "ibv_dontfork_range" },

	/* Of the build with pyverbs */
	{ FINDING_UNRAISABLE, "command/pyverbs.sh", NULL, "MR._allocate_buffer" },
	{ FINDING_UNAVOIDABLE_EXCEPTION, "command/pyverbs.sh", NULL, "PD.del" },
	{},
};
