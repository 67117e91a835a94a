/* The direct verbs of mlx4. */
#include "fuzz/ops/context.h"
#include "fuzz/ops/qp.h"

#define SURE_INLINE_RECEIVE 256

/* These calls take any context for their own. */
static bool is_mlx4(struct step *step)
{
	return !skip_if(step, current->provider != &provider_mlx4,
			"the device is another provider's");
}

static void set_mlx4_attr(struct step *step)
{
	struct mlx4dv_ctx_allocators allocators = QUEUE_ALLOCATORS;

	if (may_set_allocators(step))
		allocators_set(
			step, CALL(step, mlx4dv_set_context_attr(pointer(step, "ctx"),
								 MLX4DV_SET_CTX_ATTR_BUF_ALLOCATORS,
								 &allocators)));
}

OP(mlx4dv_set_context_attr, .number = 122,
   .summary = "give an mlx4 context allocators for its queues", .areas = AREA_BUFFER | AREA_QUEUE,
   .only = &provider_mlx4, .convention = RETURNS_ERRNO, .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "mlx4dv_set_context_attr($ctx, MLX4DV_SET_CTX_ATTR_BUF_ALLOCATORS,\n"
	     "\t&(struct mlx4dv_ctx_allocators)" QUEUE_ALLOCATORS_IN_C ")",
   .run = IF_HAVE(mlx4dv_set_context_attr, set_mlx4_attr));

static void set_wq_range(struct step *step)
{
	uint8_t log_size = number(step, "log_size");

	if (is_mlx4(step))
		returned(step,
			 CALL(step, mlx4dv_set_context_attr(pointer(step, "ctx"),
							    MLX4DV_SET_CTX_ATTR_LOG_WQS_RANGE_SZ,
							    &log_size)));
}

OP(mlx4dv_set_wq_range, .number = 330,
   .summary = "mlx4dv_set_context_attr() of how many consecutive numbers the next WQ reserves",
   .areas = AREA_QUEUE, .only = &provider_mlx4, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("log_size", 8, 1) },
   .source =
	   "mlx4dv_set_context_attr($ctx, MLX4DV_SET_CTX_ATTR_LOG_WQS_RANGE_SZ, &(uint8_t){ $log_size })",
   .run = IF_HAVE(mlx4dv_set_context_attr, set_wq_range));

static void query_mlx4_device(struct step *step)
{
	if (is_mlx4(step))
		returned(step, CALL(step, mlx4dv_query_device(pointer(step, "ctx"),
							      &(struct mlx4dv_context){})));
}

OP(mlx4dv_query_device, .number = 331, .summary = "ask for an mlx4 device's own attributes",
   .areas = AREA_QUEUE, .only = &provider_mlx4, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "mlx4dv_query_device($ctx, &(struct mlx4dv_context){ 0 })",
   .run = IF_HAVE(mlx4dv_set_context_attr, query_mlx4_device));

static void create_mlx4_qp(struct step *step)
{
	struct mlx4dv_qp_init_attr dv[1];
	struct ibv_qp_init_attr_ex attr;

	FILL(mlx4dv_qp_init_attr, dv);
	SET_AS(dv, comp_mask, number(step, "dv_mask"), "$dv_mask{MLX4DV_QP_INIT_ATTR_MASK_}");
	if (dv->comp_mask & MLX4DV_QP_INIT_ATTR_MASK_INL_RECV) {
		SET(dv, inl_recv_sz, number(step, "inl_recv_sz"));
		unsure_if(step, dv->inl_recv_sz > SURE_INLINE_RECEIVE || given(step, "srq"));
	}
	invalid_if(step, dv->comp_mask & ~MLX4DV_QP_INIT_ATTR_MASK_INL_RECV,
		   "a mask bit is unknown");
	if (is_mlx4(step) && expect_qp_ex(step, &attr, 0, false))
		qp_made(step,
			CALL(step,
			     mlx4dv_create_qp(object(step, "pd")->context->pointer, &attr, dv)),
			&attr.cap, given(step, "send_ops"));
}

OP(mlx4dv_create_qp, .number = 332,
   .summary = "as ibv_create_qp_ex, with room in each receive's WQE for a short message",
   .areas = AREA_BUFFER | AREA_QUEUE, .only = &provider_mlx4, .makes = KIND_QP,
   .convention = RETURNS_NULL,
   .arguments = { QP_ARGUMENTS, SEND_OPS,
		  FLAGS("dv_mask", 64, CONSTANTS({ "INL_RECV", MLX4DV_QP_INIT_ATTR_MASK_INL_RECV }),
			MLX4DV_QP_INIT_ATTR_MASK_INL_RECV),
		  NUMBER("inl_recv_sz", 16, 64),
		  OBJECT("srq", SRQ, USE_OPTIONAL | USE_KERNEL_HOLDS) },
   .source = "mlx4dv_create_qp($pd->context, &$.attr, &$.dv)",
   .run = IF_HAVE(mlx4dv_set_context_attr, create_mlx4_qp));

/* The device masks its index, so a caller has to do the same. */
#define RING_IS_SOUND(queue, ring)                                                         \
	(!((queue).ring.wqe_cnt & ((queue).ring.wqe_cnt - 1)) &&                           \
	 (queue).ring.offset + ((size_t)(queue).ring.wqe_cnt << (queue).ring.wqe_shift) <= \
		 (queue).buf.length)

static void init_obj(struct step *step)
{
	const struct object *taken = object(step, "cq");
	struct mlx4dv_qp qp = { .comp_mask = MLX4DV_QP_MASK_UAR_MMAP_OFFSET };
	struct mlx4dv_cq cq = { .comp_mask = MLX4DV_CQ_MASK_UAR };
	struct mlx4dv_srq srq = {};
	struct mlx4dv_rwq wq = {};
	struct mlx4dv_obj obj = { { pointer(step, "qp"), &qp },
				  { pointer(step, "cq"), &cq },
				  { pointer(step, "srq"), &srq },
				  { pointer(step, "wq"), &wq } };
	uint64_t types = (obj.qp.in ? MLX4DV_OBJ_QP : 0) | (obj.cq.in ? MLX4DV_OBJ_CQ : 0) |
			 (obj.srq.in ? MLX4DV_OBJ_SRQ : 0) | (obj.rwq.in ? MLX4DV_OBJ_RWQ : 0);

	/* From then on the CQ is the caller's to poll and to clean. */
	if (!is_mlx4(step) ||
	    skip_if(step, taken && (cq_state_of(taken)->tracked || cq_state_of(taken)->users),
		    "the CQ has had work of another kind"))
		return;
	if (taken)
		cq_state_of(taken)->foreign = cq_state_of(taken)->stale = true;
	SAY("struct mlx4dv_rwq $.wq = { .comp_mask = 0 };");
	BIND("types", "%s", c_number(types));
	if (!returned(step, CALL(step, mlx4dv_init_obj(&obj, types))))
		return;
	verify(RING_IS_SOUND(qp, sq) && RING_IS_SOUND(qp, rq), "ring of the QP");
	verify((size_t)cq.cqe_cnt * cq.cqe_size <= cq.buf.length, "ring of the CQ");
	verify_harmless(RING_IS_SOUND(wq, rq), "ring of the WQ",
			"$.wq.rq.wqe_cnt & ($.wq.rq.wqe_cnt - 1)");
}

OP(mlx4dv_init_obj, .number = 333,
   .summary = "ask where the rings of the queues that are given lie", .areas = AREA_QUEUE,
   .only = &provider_mlx4, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("qp", QP, USE_OPTIONAL),
		  OBJECT("cq", CQ, USE_OPTIONAL), OBJECT("srq", SRQ, USE_OPTIONAL),
		  OBJECT("wq", WQ, USE_OPTIONAL) },
   .source =
	   "mlx4dv_init_obj(&(struct mlx4dv_obj){ { $qp, &(struct mlx4dv_qp){ .comp_mask = 0 } }, { $cq, &(struct mlx4dv_cq){ .comp_mask = 0 } },\n"
	   "\t{ $srq, &(struct mlx4dv_srq){ .comp_mask = 0 } }, { $wq, &$.wq } }, $types)",
   .run = IF_HAVE(mlx4dv_set_context_attr, init_obj));
