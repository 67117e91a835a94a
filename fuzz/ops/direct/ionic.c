/* The direct verbs of ionic, which say where the later queues of a PD go. */
#include "fuzz/ops/compat.h"

static void set_udma_mask(struct step *step)
{
	struct object *domain = object(step, "pd");
	struct ibv_pd *pd = domain->pointer;
	uint8_t all = CALL_UNFAULTED(ionic_dv_ctx_get_udma_mask(pd->context));
	uint8_t mask = number(step, "udma_mask");

	invalid_if(step, mask & ~all, "the device has no such engine");
	if (!returned(step, CALL(step, ionic_dv_pd_set_udma_mask(pd, mask))))
		return;
	verify(CALL_UNFAULTED(ionic_dv_pd_get_udma_mask(pd)) == mask, "mask of the PD");
	verify(CALL_UNFAULTED(ionic_dv_ctx_get_udma_count(pd->context)) == __builtin_popcount(all),
	       "number of engines");
	/* A QP is refused unless its PD and both its CQs have an engine in common. */
	if (mask != all)
		domain->context->facts |= FACT(DEGRADED);
}

OP(ionic_dv_pd_set_udma_mask, .number = 282,
   .summary = "choose the DMA engines for the later queues of an ionic PD", .areas = AREA_QUEUE,
   .only = &provider_ionic, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("pd", PD, 0), NUMBER("udma_mask", 8, 1) },
   .source = "ionic_dv_pd_set_udma_mask($pd, $udma_mask)",
   .run = IF_HAVE(ionic_dv_pd_set_udma_mask, set_udma_mask));

#define CMB_ARGUMENTS \
	OBJECT("pd", PD, 0), NUMBER("enable", 1, 1), NUMBER("expdb", 1, 0), NUMBER("require", 1, 0)
#define CMB_VALUES(step) number(step, "enable"), number(step, "expdb"), number(step, "require")

/* Not every device has express doorbells. */
static void expect_cmb(struct step *step)
{
	unsure_if(step, number(step, "enable") && number(step, "expdb") && number(step, "require"));
}

static void set_sqcmb(struct step *step)
{
	expect_cmb(step);
	returned(step, CALL(step, ionic_dv_pd_set_sqcmb(pointer(step, "pd"), CMB_VALUES(step))));
}

OP(ionic_dv_pd_set_sqcmb, .number = 283,
   .summary = "choose whether the later send queues of an ionic PD lie in the device's memory",
   .areas = AREA_QUEUE, .only = &provider_ionic, .convention = RETURNS_ERRNO,
   .arguments = { CMB_ARGUMENTS },
   .source = "ionic_dv_pd_set_sqcmb($pd, $enable, $expdb, $require)",
   .run = IF_HAVE(ionic_dv_pd_set_udma_mask, set_sqcmb));

static void set_rqcmb(struct step *step)
{
	expect_cmb(step);
	returned(step, CALL(step, ionic_dv_pd_set_rqcmb(pointer(step, "pd"), CMB_VALUES(step))));
}

OP(ionic_dv_pd_set_rqcmb, .number = 284,
   .summary = "choose whether the later receive queues of an ionic PD lie in the device's memory",
   .areas = AREA_QUEUE, .only = &provider_ionic, .convention = RETURNS_ERRNO,
   .arguments = { CMB_ARGUMENTS },
   .source = "ionic_dv_pd_set_rqcmb($pd, $enable, $expdb, $require)",
   .run = IF_HAVE(ionic_dv_pd_set_udma_mask, set_rqcmb));
