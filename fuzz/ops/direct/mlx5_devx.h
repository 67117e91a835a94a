/* What the ops of mlx5's DEVX share. */
#ifndef FUZZ_OPS_DIRECT_MLX5_DEVX_H
#define FUZZ_OPS_DIRECT_MLX5_DEVX_H

#include "fuzz/ops/compat.h"
#include "fuzz/ops/direct/helpers/mlx5_devx.h"

#define DEVX_OP .areas = AREA_UMEM, .only = &provider_mlx5
#define DIRECT_QUEUE_OP .areas = AREA_QUEUE, .only = &provider_mlx5

/* The opcodes that make objects. */
enum {
	CREATE_MKEY = 0x200,
	CREATE_CQ = 0x400,
	ALLOC_TRANSPORT_DOMAIN = 0x816,
	CREATE_FLOW_TABLE = 0x930,
	ALLOC_FLOW_COUNTER = 0x939,
};

struct devx_state {
	uint16_t opcode; /* that made it */
	uint32_t id;
};

static inline const struct devx_state *devx_state_of(const struct object *object)
{
	return object->resource->state;
}

static inline void expect_release(struct step *step, unsigned int first)
{
	unsure_if(step, settings_release(seam.settings) < first);
}

/* The call needs a DEVX context, and a kernel no older than @first. */
static inline void expect_devx(struct step *step, unsigned int first)
{
	unsure_if(step, !setting(SETTING_DEVX));
	expect_release(step, first);
}

/* Fills $.command with a query or a change of the call's "obj", and says what must come of it. */
void devx_command_for(struct step *step, struct devx_command *command, bool modifies);

/* Before a call after which the library no longer cleans @cq. False if it is to be skipped. */
bool take_over_cq(struct step *step, const struct object *cq);

#define IMPORT_IN_C(name, argument)                             \
	"NEED(!" name "_export($" argument ", host_buffer));\n" \
	">" name "_import($ctx, host_buffer)"

#endif
