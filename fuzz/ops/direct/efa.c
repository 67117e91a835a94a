/* The direct verbs of efa. */
#include "fuzz/ops/cq.h"
#include "fuzz/ops/memory.h"
#include "fuzz/ops/qp.h"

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
	/* The library was given no address of the ring, so it cannot poll. */
	if (step->status == STATUS_OK)
		cq_state_of(step->result)->foreign = true;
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

#define IF_EFADV(function) IF_HAVE(efadv_get_max_rq_depth, function)

/* Only the call checks whose device it is given, and then it must refuse. */
static void expect_efa(struct step *step)
{
	invalid_if(step, current->provider != &provider_efa, "the device is not efa's");
}

static void create_plain_cq(struct step *step)
{
	struct efadv_cq_init_attr direct = { .wc_flags = number(step, "efa_wc_flags") };
	struct ibv_cq_init_attr_ex attr;

	if (!expect_cq_ex(step, &attr))
		return;
	expect_efa(step);
	unsure_if(step, direct.wc_flags);
	cq_made(step,
		ibv_cq_ex_to_cq(CALL(step, efadv_create_cq(pointer(step, "ctx"), &attr, &direct,
							   sizeof(direct)))),
		true);
}

OP(efadv_create_plain_cq, .number = 300,
   .summary = "efadv_create_cq() of a CQ in the kernel's memory", .areas = AREA_QUEUE,
   .only = &provider_efa, .makes = KIND_CQ, .convention = RETURNS_NULL,
   .arguments = { CQ_EX_ARGUMENTS, OBJECT("channel", CHANNEL, USE_OPTIONAL | USE_LIBRARY_HOLDS),
		  FLAGS("efa_wc_flags", 64, CONSTANTS({ "SGID", 1 }, { "IS_UNSOLICITED", 2 }), 0) },
   .source = "ibv_cq_ex_to_cq(efadv_create_cq($ctx, &$.attr,\n"
	     "\t&(struct efadv_cq_init_attr){ .wc_flags = $efa_wc_flags{EFADV_WC_EX_WITH_} },\n"
	     "\tsizeof(struct efadv_cq_init_attr)))",
   .run = IF_EFADV(create_plain_cq));

/* An SRD QP takes the attributes and the addresses of a UD one. */
static void srd_made(struct step *step, struct ibv_qp *qp, const struct ibv_qp_cap *granted)
{
	qp_made(step, qp, granted, given(step, "send_ops"));
	if (step->status == STATUS_OK)
		state_of(step->result)->transport = IBV_QPT_UD;
}

#define SRD_ARGUMENTS QP_ARGUMENTS, SEND_OPS, OBJECT("srq", SRQ, USE_OPTIONAL | USE_KERNEL_HOLDS)

static void create_srd_qp_ex(struct step *step)
{
	struct efadv_qp_init_attr direct = { .flags = number(step, "flags"),
					     .sl = number(step, "sl"),
					     .wr_flags = number(step, "wr_flags") };
	struct ibv_qp_init_attr_ex attr[1];

	if (!expect_qp_ex(step, attr, 0, true))
		return;
	expect_efa(step);
	unsure_if(step, direct.flags || direct.sl || direct.wr_flags);
	srd_made(step,
		 CALL(step, efadv_create_qp_ex(attr->pd->context, attr, &direct, sizeof(direct))),
		 &attr->cap);
}

OP(efadv_create_qp_ex, .number = 301, .summary = "create an SRD QP, whatever its type says",
   .areas = AREA_QUEUE, .only = &provider_efa, .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { SRD_ARGUMENTS,
		  FLAGS("flags", 16,
			CONSTANTS({ "UNSOLICITED_WRITE_RECV", 1 }, { "INLINE_WRITE", 2 }), 0),
		  NUMBER("sl", 8, 0),
		  FLAGS("wr_flags", 64, CONSTANTS({ "PROCESSING_HINTS", 1 }), 0) },
   .source = "efadv_create_qp_ex($pd->context, &$.attr,\n"
	     "\t&(struct efadv_qp_init_attr){ .flags = $flags{EFADV_QP_FLAGS_}, .sl = $sl,\n"
	     "\t.wr_flags = $wr_flags{EFADV_WR_EX_WITH_} },\n"
	     "\tsizeof(struct efadv_qp_init_attr))",
   .run = IF_EFADV(create_srd_qp_ex));

/* The plain struct is the start of the extended one. */
static void create_srd_qp(struct step *step)
{
	struct ibv_qp_init_attr_ex attr[1];

	if (skip_if(step, given(step, "send_ops"), "the call has no send_ops") ||
	    !expect_qp_ex(step, attr, 0, true))
		return;
	expect_efa(step);
	invalid_if(step, number(step, "driver_qp_type"), "SRD is efa's only type");
	srd_made(step,
		 CALL(step, efadv_create_driver_qp(attr->pd, (struct ibv_qp_init_attr *)attr,
						   number(step, "driver_qp_type"))),
		 &attr->cap);
}

OP(efadv_create_driver_qp, .number = 302,
   .summary = "create an SRD QP that has no ibv_wr_*() calls", .areas = AREA_QUEUE,
   .only = &provider_efa, .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { SRD_ARGUMENTS, NUMBER("driver_qp_type", 32, 0) },
   .source = "efadv_create_driver_qp($pd, (struct ibv_qp_init_attr *)&$.attr, $driver_qp_type)",
   .run = IF_EFADV(create_srd_qp));

/* A caller that was built with an older header gives a shorter struct. */
#define INLEN_ARGUMENT NUMBER("shorter_by", 6, 0)
#define INLEN_IN_C(type) "&(struct " type "){ 0 }, $inlen"

static uint32_t inlen_of(struct step *step, size_t size)
{
	size -= MIN(number(step, "shorter_by"), size);
	expect_efa(step);
	unsure_if(step, number(step, "shorter_by"));
	BIND("inlen", "%zu", size);
	return size;
}

#define QUERY(what, argument, kind, op_number, words)                                              \
	static void query_efa_##what(struct step *step)                                            \
	{                                                                                          \
		struct efadv_##what##_attr attr;                                                   \
		uint32_t inlen = inlen_of(step, sizeof(attr));                                     \
                                                                                                   \
		DIRTY(attr);                                                                       \
		(void)inlen;                                                                       \
		if (returned(step, CALL(step, efadv_query_##what(pointer(step, argument), &attr,   \
								 inlen))))                         \
			verify(!attr.comp_mask, "attr->comp_mask");                                \
	}                                                                                          \
	OP(efadv_query_##what, .number = op_number, .summary = words, .areas = AREA_QUEUE,         \
	   .only = &provider_efa, .convention = RETURNS_ERRNO,                                     \
	   .arguments = { OBJECT(argument, kind, 0), INLEN_ARGUMENT },                             \
	   .source =                                                                               \
		   "efadv_query_" #what "($" argument ", " INLEN_IN_C("efadv_" #what "_attr") ")", \
	   .run = IF_EFADV(query_efa_##what))

QUERY(device, "ctx", CONTEXT, 303, "ask for an efa device's own limits");
QUERY(ah, "ah", AH, 304, "ask for the device's number of an address handle");
QUERY(mr, "mr", MR, 305, "ask through which interconnects the device reaches an MR");
QUERY(cq, "cq", CQ, 306, "ask where a CQ's ring and doorbell are");

static void query_rings(struct step *step)
{
	struct efadv_wq_attr sq, rq;
	uint32_t inlen = inlen_of(step, sizeof(sq));

	DIRTY(sq);
	DIRTY(rq);
	(void)inlen;
	if (returned(step, CALL(step, efadv_query_qp_wqs(pointer(step, "qp"), &sq, &rq, inlen))))
		verify(sq.num_entries == state_of(object(step, "qp"))->sends.max_wr,
		       "sq_attr->num_entries");
}

OP(efadv_query_qp_wqs, .number = 307, .summary = "ask where a QP's rings and doorbells are",
   .areas = AREA_QUEUE, .only = &provider_efa, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), INLEN_ARGUMENT },
   .source =
	   "efadv_query_qp_wqs($qp, &(struct efadv_wq_attr){ 0 }, " INLEN_IN_C("efadv_wq_attr") ")",
   .run = IF_EFADV(query_rings));

static void depth_returned(struct step *step, int depth)
{
	if (returned(step, depth < 0 ? -depth : 0))
		verify(depth >= (int)current->provider->sure.max_wr, "depth");
}

static void get_sq_depth(struct step *step)
{
	struct efadv_sq_depth_attr attr = { .max_send_sge = number(step, "max_send_sge"),
					    .max_inline_data = number(step, "max_inline_data") };

	expect_efa(step);
	unsure_if(step, attr.max_send_sge > current->provider->sure.max_sge ||
				attr.max_inline_data > current->provider->sure.max_inline);
	depth_returned(step, CALL(step, efadv_get_max_sq_depth(pointer(step, "ctx"), &attr,
							       sizeof(attr))));
}

OP(efadv_get_max_sq_depth, .number = 308, .summary = "ask how long a send queue may be",
   .areas = AREA_QUEUE, .only = &provider_efa, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("max_send_sge", 32, 1),
		  NUMBER("max_inline_data", 32, 0) },
   .source =
	   "efadv_get_max_sq_depth($ctx,\n"
	   "\t&(struct efadv_sq_depth_attr){ .max_send_sge = $max_send_sge, .max_inline_data = $max_inline_data },\n"
	   "\tsizeof(struct efadv_sq_depth_attr)) < 0",
   .run = IF_EFADV(get_sq_depth));

static void get_rq_depth(struct step *step)
{
	struct efadv_rq_depth_attr attr = { .max_recv_sge = number(step, "max_recv_sge") };

	expect_efa(step);
	unsure_if(step, attr.max_recv_sge - 1 >= current->provider->sure.max_sge);
	depth_returned(step, CALL(step, efadv_get_max_rq_depth(pointer(step, "ctx"), &attr,
							       sizeof(attr))));
}

OP(efadv_get_max_rq_depth, .number = 309, .summary = "ask how long a receive queue may be",
   .areas = AREA_QUEUE, .only = &provider_efa, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("max_recv_sge", 32, 1) },
   .source =
	   "efadv_get_max_rq_depth($ctx, &(struct efadv_rq_depth_attr){ .max_recv_sge = $max_recv_sge },\n"
	   "\tsizeof(struct efadv_rq_depth_attr)) < 0",
   .run = IF_EFADV(get_rq_depth));
