/* DMA handles. */
#include "fuzz/ops/compat.h"

KIND(DMAH, .noun = "DMA handle", .prefix = "dmah", .c_type = "struct ibv_dmah *",
     .in_context = true);

#define KNOWN_MASKS (DMAH_CPU_ID | DMAH_PH | DMAH_TPH_MEM_TYPE)

static void intend_if(bool present, enum field field, uint64_t value)
{
	if (present)
		intend_field(field, value);
	else
		intend_no_field(field);
}

static void alloc_dmah(struct step *step)
{
	struct ibv_dmah_init_attr attr[1];
	uint32_t mask = number(step, "mask");
	struct ibv_dmah *dmah;

	FILL(ibv_dmah_init_attr, attr);
	SET_AS(attr, comp_mask, mask, "$mask{IBV_DMAH_INIT_ATTR_MASK_}");
	if (mask & DMAH_CPU_ID)
		SET(attr, cpu_id, number(step, "cpu_id"));
	if (mask & DMAH_PH)
		SET(attr, ph, number(step, "ph"));
	if (mask & DMAH_TPH_MEM_TYPE)
		SET_AS(attr, tph_mem_type, number(step, "tph_mem_type"),
		       "$tph_mem_type{IBV_TPH_MEM_TYPE_}");

	invalid_if(step, mask & ~KNOWN_MASKS, "a mask bit is unknown");
	/* PCIe has two bits for the hint, and which CPUs the process may name is the host's affair.
	 */
	invalid_if(step, mask & DMAH_PH && attr->ph > 3, "there is no such processing hint");
	unsure_if(step, (mask != DMAH_PH && mask != KNOWN_MASKS) || number(step, "cpu_id") ||
				number(step, "tph_mem_type") > 1);
	intend(VERB_ALLOC_DMAH);
	intend_if(mask & DMAH_CPU_ID, FIELD_CPU, attr->cpu_id);
	intend_if(mask & DMAH_PH, FIELD_HINT, attr->ph);
	intend_if(mask & DMAH_TPH_MEM_TYPE, FIELD_TYPE, attr->tph_mem_type);
	dmah = CALL(step, ibv_alloc_dmah(pointer(step, "ctx"), attr));
	if (made_in_kernel(step, dmah, OBJECT_DMAH))
		verify(dmah->context == pointer(step, "ctx"), "dmah->context");
}

OP(ibv_alloc_dmah, .number = 49, .summary = "allocate a DMA handle", .areas = AREA_MR,
   .needs = CAP(DMAH), .makes = KIND_DMAH, .convention = RETURNS_NULL,
   .arguments = { OBJECT("ctx", CONTEXT, 0),
		  FLAGS("mask", 32,
			CONSTANTS({ "CPU_ID", DMAH_CPU_ID }, { "PH", DMAH_PH },
				  { "TPH_MEM_TYPE", DMAH_TPH_MEM_TYPE }),
			DMAH_PH),
		  NUMBER("ph", 8, 0), NUMBER("cpu_id", 32, 0),
		  CHOICE("tph_mem_type", 8, CONSTANTS({ "VM", 0 }, { "PM", 1 }), 0) },
   .source = "ibv_alloc_dmah($ctx, &$.attr)", .run = IF_HAVE(ibv_alloc_dmah, alloc_dmah));

static void dealloc_dmah(struct step *step)
{
	returned(step, CALL(step, ibv_dealloc_dmah(pointer(step, "dmah"))));
}

OP(ibv_dealloc_dmah, .number = 50, .summary = "destroy a DMA handle", .areas = AREA_MR,
   .needs = CAP(DMAH), .convention = RETURNS_ERRNO, .arguments = { OBJECT("dmah", DMAH, USE_ENDS) },
   .source = "ibv_dealloc_dmah($dmah)", .run = IF_HAVE(ibv_alloc_dmah, dealloc_dmah));
