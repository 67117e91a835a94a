/* Protection domains. */
#include "fuzz/ops/compat.h"

KIND(PD, .noun = "PD", .prefix = "pd", .c_type = "struct ibv_pd *", .in_context = true);

static void verify_pd(const struct object *result)
{
	const struct ibv_pd *pd = result->pointer;

	verify(pd->context == result->context->pointer, "pd->context");
	verify_handle(result, pd->handle);
}

static void alloc_pd(struct step *step)
{
	intend(VERB_ALLOC_PD);
	if (made_in_kernel(step, CALL(step, ibv_alloc_pd(pointer(step, "ctx"))), OBJECT_PD))
		verify_pd(step->result);
}

OP(ibv_alloc_pd, .number = 10, .summary = "allocate a protection domain", .areas = AREA_VERBS,
   .makes = KIND_PD, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) }, .source = "ibv_alloc_pd($ctx)", .run = alloc_pd);

static void dealloc_pd(struct step *step)
{
	if (skip_if(step, object(step, "pd")->library_holders && !device_has(CAP(COUNTS_DOMAINS)),
		    "other objects still need it, and this provider would not refuse"))
		return;
	returned(step, CALL(step, ibv_dealloc_pd(pointer(step, "pd"))));
}

OP(ibv_dealloc_pd, .number = 11, .summary = "destroy a protection domain or a parent domain",
   .areas = AREA_VERBS, .convention = RETURNS_ERRNO, .arguments = { OBJECT("pd", PD, USE_ENDS) },
   .source = "ibv_dealloc_pd($pd)", .run = dealloc_pd);

static void import_pd(struct step *step)
{
	const struct ibv_pd *original = pointer(step, "pd");

	if (skip_if(step, step->facts & FACT(PARENT_DOMAIN),
		    "a parent domain has no handle of its own"))
		return;
	intend(VERB_QUERY_PD);
	intend_field(FIELD_HANDLE, original->handle);
	if (made(step, CALL(step, ibv_import_pd(pointer(step, "ctx"), original->handle))))
		verify_pd(step->result);
}

OP(ibv_import_pd, .number = 12, .summary = "import a protection domain by its handle",
   .areas = AREA_IMPORT, .needs = CAP(IMPORT), .makes = KIND_PD,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("pd", PD, USE_TWIN) },
   .source = "ibv_import_pd($ctx, $pd->handle)", .run = import_pd);

static void unimport_pd(struct step *step)
{
	CALL_VOID(step, ibv_unimport_pd(pointer(step, "pd")));
}

OP(ibv_unimport_pd, .number = 13, .summary = "drop one twin of a protection domain",
   .areas = AREA_IMPORT, .needs = CAP(IMPORT), .arguments = { OBJECT("pd", PD, USE_UNIMPORTS) },
   .source = "ibv_unimport_pd($pd)", .run = unimport_pd);
