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
   .summary = "give a mana context allocators for its CQs and raw QPs",
   .areas = AREA_BUFFER | AREA_QUEUE, .only = &provider_mana, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "manadv_set_context_attr($ctx, MANADV_CTX_ATTR_BUF_ALLOCATORS,\n"
	     "\t&(struct manadv_ctx_allocators)" QUEUE_ALLOCATORS_IN_C ")",
   .run = IF_HAVE(manadv_set_context_attr, set_mana_attr));

static bool is_foreign(struct step *step)
{
	return skip_if(step, current->provider != &provider_mana,
		       "the context is of another provider");
}

static void alloc_mana_pd(struct step *step)
{
	struct ibv_pd *pd;

	if (is_foreign(step))
		return;
	unsure_if(step, number(step, "flags"));
	intend(VERB_ALLOC_PD);
	pd = CALL(step, manadv_alloc_pd(pointer(step, "ctx"), number(step, "flags")));
	if (made_in_kernel(step, pd, OBJECT_PD))
		verify(pd->context == pointer(step, "ctx"), "pd->context");
}

OP(manadv_alloc_pd, .number = 320,
   .summary = "allocate a protection domain, perhaps with a short number", .areas = AREA_QUEUE,
   .only = &provider_mana, .makes = KIND_PD, .convention = RETURNS_NULL,
   .arguments = { OBJECT("ctx", CONTEXT, 0), FLAGS("flags", 32, CONSTANTS({ "SHORT_PDN", 1 }), 0) },
   .source = "manadv_alloc_pd($ctx, $flags{MANADV_PD_FLAGS_})",
   .run = IF_HAVE(manadv_alloc_pd, alloc_mana_pd));

static void init_mana_obj(struct step *step)
{
	struct manadv_qp qp;
	struct manadv_cq cq;
	struct manadv_rwq wq;
	struct manadv_obj objects = { .qp = { pointer(step, "qp"), &qp },
				      .cq = { pointer(step, "cq"), &cq },
				      .rwq = { pointer(step, "wq"), &wq } };
	unsigned int types = (objects.qp.in ? 1 : 0) | 2 | (objects.rwq.in ? 4 : 0);

	if (is_foreign(step))
		return;
	BIND("types", "%s",
	     c_flags(types, CONSTANTS({ "QP", 1 }, { "CQ", 2 }, { "RWQ", 4 }), "MANADV_OBJ_"));
	BIND("qp", "%s", c_pointer(objects.qp.in));
	BIND("wq", "%s", c_pointer(objects.rwq.in));
	if (returned(step, CALL(step, manadv_init_obj(&objects, types))))
		verify((int)cq.count == ((struct ibv_cq *)objects.cq.in)->cqe, "count of the CQ");
}

OP(manadv_init_obj, .number = 321, .summary = "ask where the rings of a CQ, a raw QP and a WQ are",
   .areas = AREA_QUEUE, .only = &provider_mana, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, 0), OBJECT("qp", QP, USE_OPTIONAL),
		  OBJECT("wq", WQ, USE_OPTIONAL) },
   .source =
	   "manadv_init_obj(&(struct manadv_obj){ .qp = { $qp, &(struct manadv_qp){ 0 } },\n"
	   "\t.cq = { $cq, &(struct manadv_cq){ 0 } }, .rwq = { $wq, &(struct manadv_rwq){ 0 } } }, $types)",
   .run = IF_HAVE(manadv_set_context_attr, init_mana_obj));
