/* ibv_reg_mr_ex(): one call for memory, dma-bufs and provider buffers, told apart by its mask. */
#include "fuzz/ops/mr.h"

#define KNOWN_MASKS ((REG_MR_BUF << 1) - 1)

static const struct constant masks[] = {
	{ "IOVA", REG_MR_IOVA },
	{ "ADDR", REG_MR_ADDR },
	{ "FD", REG_MR_FD },
	{ "FD_OFFSET", REG_MR_FD_OFFSET },
	{ "DMAH", REG_MR_DMAH },
	{ "BUF", REG_MR_BUF },
	{},
};

static uint64_t natural_mask(const struct step *step)
{
	uint64_t mask = given(step, "iova") ? REG_MR_IOVA : 0;

	if (given(step, "dmah"))
		mask |= REG_MR_DMAH;
	if (given(step, "buf"))
		return mask | REG_MR_BUF | REG_MR_ADDR;
	return mask |
	       (given(step, "fd") ? REG_MR_FD | REG_MR_FD_OFFSET | REG_MR_IOVA : REG_MR_ADDR);
}

/* The combinations that ibv_reg_mr(3) and ibv_alloc_buf(3) allow. */
static bool mask_is_valid(uint64_t mask, bool dmabuf_backed)
{
	uint64_t source = mask & (REG_MR_ADDR | REG_MR_FD | REG_MR_FD_OFFSET);

	if (mask & REG_MR_BUF)
		return source == REG_MR_ADDR && !(dmabuf_backed && mask & REG_MR_IOVA);
	return source == REG_MR_ADDR ||
	       (source == (REG_MR_FD | REG_MR_FD_OFFSET) && mask & REG_MR_IOVA);
}

static bool expect_source(struct step *step, const struct registration *new, uint64_t mask)
{
	const struct object *source = new->span.of;

	if (!mask_is_valid(mask, source && source->facts & FACT(DMABUF))) {
		invalid_if(step, true, "the mask's bits do not go together");
		/* The library may still protect the range before it looks at the mask. */
		return !(mask & REG_MR_ADDR) || mask & (REG_MR_FD | REG_MR_BUF) ||
		       expect_pinning(step, &new->span, 0);
	}
	if (mask & REG_MR_BUF)
		return expect_buffer_mr(step, new);
	if (mask & REG_MR_ADDR)
		return expect_memory_mr(step, new);
	expect_dmabuf_mr(step, new);
	intend_field(FIELD_FD, span_fd(&new->span));
	return true;
}

static void reg_mr_ex(struct step *step)
{
	uint64_t mask = natural_mask(step) ^ number(step, "flip_mask");
	struct object *source = object(step, mask & REG_MR_BUF ? "buf" :
					     mask & REG_MR_FD  ? "fd" :
								 "mem");
	struct registration new = { object(step, "pd"), span_of(step, source),
				    .access = number(step, "access") };
	struct object *dmah = mask & REG_MR_DMAH ? object(step, "dmah") : NULL;
	struct ibv_mr_init_attr attr[1];

	if (skip_if(step, (mask & REG_MR_BUF && !source) || (mask & REG_MR_DMAH && !dmah),
		    "the mask names a member that has no object"))
		return;
	step->facts &=
		~(FACT(DMABUF) | FACT(DEVICE_MEMORY) | FACT(HUGE)) | (source ? source->facts : 0);
	new.iova = mask &REG_MR_IOVA ? number_or(step, "iova", (uintptr_t) new.span.address) :
				       (uintptr_t) new.span.address;
	if (!expect_source(step, &new, mask))
		return;
	new.has_dmah = dmah;
	intend_handle(FIELD_DMAH, dmah);
	unsure_if(step, mask & ~KNOWN_MASKS || (dmah && new.access &IBV_ACCESS_ON_DEMAND));

	FILL(ibv_mr_init_attr, attr);
	SET(attr, length, new.span.length);
	SET_AS(attr, access, (int)new.access, "$access{IBV_ACCESS_}");
	SET_FLAGS(attr, comp_mask, mask, masks, "IBV_REG_MR_MASK_");
	if (mask & REG_MR_IOVA)
		SET_AS(attr, iova, new.iova, "%s", c_address(new.iova));
	if (mask & REG_MR_ADDR)
		SET_AS(attr, addr, new.span.address, "$address");
	if (mask & REG_MR_FD)
		SET_AS(attr, fd, mask & REG_MR_BUF ? -1 : span_fd(&new.span), "%s",
		       mask & REG_MR_BUF ? "-1" : "$fd");
	if (mask & REG_MR_FD_OFFSET)
		SET(attr, fd_offset, new.span.offset);
	if (dmah)
		SET_POINTER(attr, dmah, dmah->pointer);
	if (mask & REG_MR_BUF) {
		SET_MR_BUF(attr, source->pointer);
		SAY("$.attr.buf = ${buf.handle};");
	}

	mr_made(step, CALL(step, ibv_reg_mr_ex(new.pd->pointer, attr)), &new);
	if (step->status != STATUS_OK)
		return;
	/* What the mask leaves out, the MR does not depend on. */
	if (dmah)
		model_link(step->result, dmah, USE_KERNEL_HOLDS);
	if (source && source->kind != KIND_DMABUF)
		model_link(step->result, source, USE_BACKS);
}

OP(ibv_reg_mr_ex, .number = 30,
   .summary = "register memory, a dma-buf or a buffer; what is given sets the mask",
   .areas = AREA_DMABUF | AREA_MR | AREA_BUFFER, .makes = KIND_MR,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { MR_PD, OBJECT("mem", MEMORY, USE_OPTIONAL | USE_REWIRES), LENGTH, MR_ACCESS,
		  OFFSET, IMPLIED("iova", 64, "the address"), OBJECT("fd", DMABUF, USE_OPTIONAL),
		  OBJECT("buf", BUF, USE_OPTIONAL | USE_REWIRES),
		  OBJECT("dmah", DMAH, USE_OPTIONAL | USE_REWIRES),
		  FLAGS("flip_mask", 64, masks, 0) },
   .source = "ibv_reg_mr_ex($pd, &$.attr)", .run = IF_HAVE(ibv_reg_mr_ex, reg_mr_ex));
