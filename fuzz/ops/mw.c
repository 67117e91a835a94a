/* Memory windows. The state of one's resource is its latest key, which is dead unless it is bound.
 */
#include "fuzz/executor/keys.h"
#include "fuzz/ops/compat.h"

KIND(MW, .noun = "window", .prefix = "mw", .c_type = "struct ibv_mw *", .in_context = true);

static void alloc_mw(struct step *step)
{
	uint64_t type = number(step, "type");
	struct ibv_mw *mw;

	invalid_if(step, type != IBV_MW_TYPE_1 && type != IBV_MW_TYPE_2,
		   "there is no such type of window");
	intend(VERB_ALLOC_MW);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_field(FIELD_TYPE, type);
	mw = CALL(step, ibv_alloc_mw(pointer(step, "pd"), type));
	if (!made_in_kernel(step, mw, OBJECT_MW))
		return;
	step->result->resource->state = key_add(&(struct key){ .value = mw->rkey });
	key_end(step->result->resource->state);
	verify(mw->context == step->result->context->pointer, "mw->context");
	verify_as(mw->pd == pointer(step, "pd"), "mw->pd", "$= && $=->pd != $pd");
	verify(mw->type == type, "mw->type");
	verify_handle(step->result, mw->handle);
}

OP(ibv_alloc_mw, .number = 39, .summary = "allocate a memory window", .areas = AREA_MW,
   .needs = CAP(WINDOWS), .makes = KIND_MW, .convention = RETURNS_NULL,
   .arguments = { OBJECT("pd", PD, USE_KERNEL_HOLDS),
		  CHOICE("type", 8,
			 CONSTANTS({ "TYPE_1", IBV_MW_TYPE_1 }, { "TYPE_2", IBV_MW_TYPE_2 }),
			 IBV_MW_TYPE_1) },
   .source = "ibv_alloc_mw($pd, $type{IBV_MW_})", .run = alloc_mw);

static void dealloc_mw(struct step *step)
{
	if (returned(step, CALL(step, ibv_dealloc_mw(pointer(step, "mw")))))
		key_end(object(step, "mw")->resource->state);
}

OP(ibv_dealloc_mw, .number = 40, .summary = "destroy a memory window", .areas = AREA_MW,
   .needs = CAP(WINDOWS), .convention = RETURNS_ERRNO, .arguments = { OBJECT("mw", MW, USE_ENDS) },
   .source = "ibv_dealloc_mw($mw)", .run = dealloc_mw);
