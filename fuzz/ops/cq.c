/* Completion queues. */
#include "fuzz/ops/connection.h"
#include "fuzz/ops/memory.h"
#include "seam/state/pool.h"

#define SURE_ENTRIES (provider_is_in(WHOLLY_MODELLED) ? 32767 : 1023)
#define CQ_MASKS (IBV_CQ_INIT_ATTR_MASK_FLAGS | IBV_CQ_INIT_ATTR_MASK_PD)
#define CQ_ARGUMENTS OBJECT("ctx", CONTEXT, 0), NUMBER("cqe", 32, 16), NUMBER("comp_vector", 32, 0)

static char cookie;

static void expect_cq(struct step *step)
{
	uint64_t size = setting(SETTING_CQE_SIZE);

	doubtful_if(step, !number(step, "cqe") || number(step, "cqe") > INT32_MAX,
		    "no device has a CQ of that size");
	invalid_if(step,
		   number(step, "comp_vector") >=
			   (unsigned int)((struct ibv_context *)pointer(step, "ctx"))
				   ->num_comp_vectors,
		   "the context has no such completion vector");
	unsure_if(step, number(step, "cqe") > SURE_ENTRIES ||
				seam.settings->given[SETTING_CQ_ALLOC_TYPE] ||
				seam.settings->given[SETTING_HUGE_CQ]);
	unsure_if(step, seam.settings->given[SETTING_CQE_SIZE] && size != 64 && size != 128);
	intend(VERB_CREATE_CQ);
	intend_field(FIELD_VECTOR, number(step, "comp_vector"));
}

static void cq_made(struct step *step, struct ibv_cq *cq, bool extended)
{
	struct cq_state *state;

	if (!made_in_kernel(step, cq, OBJECT_CQ))
		return;
	step->result->resource->state = state = POOL_NEW(struct cq_state);
	state->extended = extended;
	verify(cq->context == pointer(step, "ctx"), "cq->context");
	verify(cq->cq_context == &cookie, "cq->cq_context");
	verify(cq->cqe >= (int)number(step, "cqe"), "cq->cqe");
	verify_handle(step->result, cq->handle);
}

static void create_cq(struct step *step)
{
	expect_cq(step);
	cq_made(step,
		CALL(step, ibv_create_cq(pointer(step, "ctx"), (int)number(step, "cqe"), &cookie,
					 NULL, (int)number(step, "comp_vector"))),
		false);
}

OP(ibv_create_cq, .number = 17, .summary = "create a completion queue",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW, .makes = KIND_CQ,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { CQ_ARGUMENTS },
   .source = "ibv_create_cq($ctx, $cqe, NULL, NULL, $comp_vector)\n!cq->cqe: $= && $=->cqe < $cqe",
   .run = create_cq);

/* @direct is for mlx5dv_create_cq(). */
static void create_extended(struct step *step, struct mlx5dv_cq_init_attr *direct)
{
	const struct object *domain = object(step, "parent_domain");
	struct ibv_cq_init_attr_ex attributes;

	DIRTY(attributes);
	attributes.cqe = number(step, "cqe");
	attributes.cq_context = &cookie;
	attributes.channel = NULL;
	attributes.comp_vector = number(step, "comp_vector");
	attributes.wc_flags = number(step, "wc_flags");
	attributes.comp_mask = number(step, "extra_mask") & ~CQ_MASKS;
	if (given(step, "flags")) {
		attributes.comp_mask |= IBV_CQ_INIT_ATTR_MASK_FLAGS;
		attributes.flags = number(step, "flags");
	}
	if (domain) {
		attributes.comp_mask |= IBV_CQ_INIT_ATTR_MASK_PD;
		attributes.parent_domain = domain->pointer;
	}
	if (skip_if(step, domain && !(domain->facts & FACT(PARENT_DOMAIN)),
		    "parent_domain is a plain protection domain"))
		return;
	expect_cq(step);
	doubtful_if(step, attributes.comp_mask & ~CQ_MASKS, "a mask bit is unknown");
	unsure_if(step, attributes.wc_flags & ~IBV_WC_STANDARD_FLAGS || number(step, "flags"));
	cq_made(step,
		ibv_cq_ex_to_cq(CALL(
			step, direct ? mlx5dv_create_cq(pointer(step, "ctx"), &attributes, direct) :
				       ibv_create_cq_ex(pointer(step, "ctx"), &attributes))),
		true);
}

static void create_cq_ex(struct step *step)
{
	create_extended(step, NULL);
}

static const struct constant completion_fields[] = {
	{ "BYTE_LEN", IBV_WC_EX_WITH_BYTE_LEN },
	{ "IMM", IBV_WC_EX_WITH_IMM },
	{ "QP_NUM", IBV_WC_EX_WITH_QP_NUM },
	{ "SRC_QP", IBV_WC_EX_WITH_SRC_QP },
	{ "COMPLETION_TIMESTAMP", IBV_WC_EX_WITH_COMPLETION_TIMESTAMP },
	{ "COMPLETION_TIMESTAMP_WALLCLOCK", IBV_WC_EX_WITH_COMPLETION_TIMESTAMP_WALLCLOCK },
	{},
};

#define CQ_EX_ARGUMENTS                                                                    \
	CQ_ARGUMENTS, OBJECT("parent_domain", PD, USE_OPTIONAL | USE_LIBRARY_HOLDS),       \
		FLAGS("wc_flags", 64, completion_fields, 0),                               \
		FLAGS("flags", 32,                                                         \
		      CONSTANTS({ "SINGLE_THREADED", IBV_CREATE_CQ_ATTR_SINGLE_THREADED }, \
				{ "IGNORE_OVERRUN", IBV_CREATE_CQ_ATTR_IGNORE_OVERRUN }),  \
		      0),                                                                  \
		FLAGS("extra_mask", 32, NULL, 0)

#define CQ_EX_IN_C                                                                                        \
	"&(struct ibv_cq_init_attr_ex){\n"                                                                \
	"\t.cqe = $cqe$[comp_vector , .comp_vector = $comp_vector$]$[wc_flags , .wc_flags "               \
	"= $wc_flags{IBV_WC_EX_WITH_}$]$[flags , .flags = $flags{IBV_CREATE_CQ_ATTR_}$]"                  \
	",\n\t.parent_domain = $[parent_domain $parent_domain$|(void *)0xa5a5 /* not in the mask */$],\n" \
	"\t.comp_mask = $[flags IBV_CQ_INIT_ATTR_MASK_FLAGS | $]$[parent_domain "                         \
	"IBV_CQ_INIT_ATTR_MASK_PD | $]$[extra_mask ($extra_mask & ~3)$|0$] }"

OP(ibv_create_cq_ex, .number = 18,
   .summary = "create an extended completion queue; giving an optional member sets its mask bit",
   .areas = AREA_BUFFER | AREA_MW, .providers = WITH_EXTENDED_CQS, .makes = KIND_CQ,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { CQ_EX_ARGUMENTS },
   .source = "ibv_cq_ex_to_cq(ibv_create_cq_ex($ctx, " CQ_EX_IN_C "))", .run = create_cq_ex);

static void create_mlx5_cq(struct step *step)
{
	struct mlx5dv_cq_init_attr direct;

	DIRTY(direct);
	direct.comp_mask = number(step, "dv_mask");
	if (direct.comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_COMPRESSED_CQE)
		direct.cqe_comp_res_format = MLX5DV_CQE_RES_FORMAT_HASH;
	if (direct.comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_FLAGS)
		direct.flags = number(step, "dv_flags");
	if (direct.comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE)
		direct.cqe_size = number(step, "cqe_size");
	unsure_if(step,
		  direct.comp_mask & ~MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE ||
			  (number(step, "cqe_size") != 64 && number(step, "cqe_size") != 128));
	create_extended(step, &direct);
}

OP(mlx5dv_create_cq, .number = 118, .summary = "the same, with mlx5's own attributes",
   .areas = AREA_BUFFER, .providers = ONLY(MLX5), .makes = KIND_CQ, .convention = RETURNS_NULL,
   .arguments = { CQ_EX_ARGUMENTS,
		  FLAGS("dv_mask", 64,
			CONSTANTS({ "COMPRESSED_CQE", MLX5DV_CQ_INIT_ATTR_MASK_COMPRESSED_CQE },
				  { "FLAGS", MLX5DV_CQ_INIT_ATTR_MASK_FLAGS },
				  { "CQE_SIZE", MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE }),
			MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE),
		  NUMBER("cqe_size", 16, 128),
		  FLAGS("dv_flags", 32, CONSTANTS({ "CQE_PAD", MLX5DV_CQ_INIT_ATTR_FLAGS_CQE_PAD }),
			0) },
   .source = "ibv_cq_ex_to_cq(mlx5dv_create_cq($ctx, " CQ_EX_IN_C ",\n"
	     "\t&(struct mlx5dv_cq_init_attr){ .comp_mask = $dv_mask{MLX5DV_CQ_INIT_ATTR_MASK_},\n"
	     "\t.cqe_comp_res_format = 1, .flags = $dv_flags, .cqe_size = $cqe_size }))",
   .run = create_mlx5_cq);

static void create_efa_cq(struct step *step)
{
	struct span span = span_of(step, object(step, "dmabuf"));
	struct ibv_cq_init_attr_ex attributes = { .cqe = number(step, "cqe"),
						  .cq_context = &cookie,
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
   .areas = AREA_DMABUF | AREA_BUFFER, .providers = ONLY(EFA), .makes = KIND_CQ,
   .convention = RETURNS_NULL,
   .arguments = { CQ_ARGUMENTS, OBJECT("dmabuf", DMABUF, 0), LENGTH, OFFSET },
   .source =
	   "ibv_cq_ex_to_cq(efadv_create_cq($ctx,\n"
	   "\t&(struct ibv_cq_init_attr_ex){ .cqe = $cqe, .cq_context = $ctx, .comp_vector = $comp_vector },\n"
	   "\t&(struct efadv_cq_init_attr){ .flags = EFADV_CQ_INIT_FLAGS_EXT_MEM_DMABUF,\n"
	   "\t.ext_mem_dmabuf = { NULL, $length, $offset, $dmabuf } },\n"
	   "\tsizeof(struct efadv_cq_init_attr)))\n"
	   "!cq->cq_context: $= && !$=->cq_context",
   .run = IF_HAVE(efadv_dmabuf_cq, create_efa_cq));

static void destroy_cq(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_cq(pointer(step, "cq"))));
}

OP(ibv_destroy_cq, .number = 19, .summary = "destroy a completion queue",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, USE_ENDS) }, .source = "ibv_destroy_cq($cq)", .run = destroy_cq);
