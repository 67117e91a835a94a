/* The direct verbs of mana. */
#include "fuzz/ops/context.h"

static void set_mana_attr(struct step *step)
{
	struct manadv_ctx_allocators allocators = QUEUE_ALLOCATORS;

	if (may_set_allocators(step))
		allocators_set(step,
			       CALL(step, manadv_set_context_attr(pointer(step, "ctx"),
								  MANADV_CTX_ATTR_BUF_ALLOCATORS,
								  &allocators)));
}

OP(manadv_set_context_attr, .number = 123,
   .summary = "give a mana context allocators for its CQs and raw QPs", .areas = AREA_BUFFER,
   .only = &provider_mana, .convention = RETURNS_ERRNO, .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "manadv_set_context_attr($ctx, MANADV_CTX_ATTR_BUF_ALLOCATORS,\n"
	     "\t&(struct manadv_ctx_allocators)" QUEUE_ALLOCATORS_IN_C ")",
   .run = IF_HAVE(manadv_set_context_attr, set_mana_attr));
