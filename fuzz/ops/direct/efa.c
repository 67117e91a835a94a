/* The direct verbs of efa. */
#include "fuzz/ops/cq.h"
#include "fuzz/ops/memory.h"

static void create_efa_cq(struct step *step)
{
	struct span span = span_of(step, object(step, "dmabuf"));
	struct ibv_cq_init_attr_ex attributes = { .cqe = number(step, "cqe"),
						  .cq_context = COOKIE,
						  .comp_vector = number(step, "comp_vector") };
	struct efadv_cq_init_attr direct = {
		.flags = EFADV_CQ_INIT_FLAGS_EXT_MEM_DMABUF,
		.ext_mem_dmabuf = { .length = span.length,
				    .offset = span.offset,
				    .fd = span.of->fd },
	};

	expect_cq(step);
	expect_dmabuf(step, &span);
	/* An entry takes at most this much, in all its rings. */
	unsure_if(step,
		  span.length < align_up(power_of_two_above(attributes.cqe) * 64, PAGE_BYTES));
	intend_field(FIELD_OFFSET, span.offset);
	intend_field(FIELD_LENGTH, span.length);
	cq_made(step,
		ibv_cq_ex_to_cq(CALL(step, efadv_create_cq(pointer(step, "ctx"), &attributes,
							   &direct, sizeof(direct)))),
		true);
	step->result->facts |= FACT(DMABUF);
}

OP(efadv_create_cq, .number = 124, .summary = "create a completion queue in part of a dma-buf",
   .areas = AREA_DMABUF | AREA_BUFFER, .only = &provider_efa, .makes = KIND_CQ,
   .convention = RETURNS_NULL,
   .arguments = { CQ_ARGUMENTS, OBJECT("dmabuf", DMABUF, 0), LENGTH, OFFSET },
   .source =
	   "ibv_cq_ex_to_cq(efadv_create_cq($ctx,\n"
	   "\t&(struct ibv_cq_init_attr_ex){ .cqe = $cqe, .cq_context = COOKIE, .comp_vector = $comp_vector },\n"
	   "\t&(struct efadv_cq_init_attr){ .flags = EFADV_CQ_INIT_FLAGS_EXT_MEM_DMABUF,\n"
	   "\t.ext_mem_dmabuf = { NULL, $length, $offset, $dmabuf } },\n"
	   "\tsizeof(struct efadv_cq_init_attr)))",
   .run = IF_HAVE(EFADV_CQ_INIT_FLAGS_EXT_MEM_DMABUF, create_efa_cq));
