/* Work queues, indirection tables, and the QPs that spread packets over one. */
#include "fuzz/ops/wq.h"

#include "fuzz/ops/qp.h"
#include "seam/state/pool.h"

KIND(WQ, .noun = "WQ", .prefix = "wq", .c_type = "struct ibv_wq *", .in_context = true);
KIND(RWQ_TABLE, .noun = "indirection table", .prefix = "table",
     .c_type = "struct ibv_rwq_ind_table *", .in_context = true);

void expect_wq(struct step *step, struct ibv_wq_init_attr *attr)
{
	const struct sure_limits *sure = &current->provider->sure;

	FILL(ibv_wq_init_attr, attr);
	SET_POINTER(attr, wq_context, COOKIE);
	SET_AS(attr, wq_type, IBV_WQT_RQ, "IBV_WQT_RQ");
	SET(attr, max_wr, number(step, "max_wr"));
	SET(attr, max_sge, number(step, "max_sge"));
	SET_POINTER(attr, pd, pointer(step, "pd"));
	SET_POINTER(attr, cq, pointer(step, "cq"));
	SET(attr, comp_mask, given(step, "create_flags") ? IBV_WQ_INIT_ATTR_FLAGS : 0);
	if (attr->comp_mask)
		SET_AS(attr, create_flags, number(step, "create_flags"),
		       "$create_flags{IBV_WQ_FLAGS_}");
	if (!attr->max_wr)
		step->facts |= FACT(EMPTY);
	unsure_if(step, attr->max_wr - 1 >= sure->max_wr || attr->max_sge - 1 >= sure->max_sge ||
				attr->comp_mask || !setting(SETTING_ETHERNET) ||
				!device_has(CAP(STRICT)) ||
				seam.settings->given[SETTING_QP_ALLOC_TYPE]);
	intend(VERB_CREATE_WQ);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_handle(FIELD_RECV_CQ, object(step, "cq"));
}

void wq_made(struct step *step, struct ibv_wq *wq, const struct ibv_wq_init_attr *attr)
{
	struct work_queue *queue;

	if (!made_in_kernel(step, wq, OBJECT_WQ))
		return;
	step->result->resource->state = queue = POOL_NEW(struct work_queue);
	*queue = (struct work_queue){ .max_wr = attr->max_wr, .max_sge = attr->max_sge };
	depend_on_domain(step->result, object(step, "pd"));
	verify(wq->context == attr->pd->context && wq->pd == attr->pd && wq->cq == attr->cq,
	       "parts of the WQ");
	verify_harmless(wq->wq_context == COOKIE, "wq->wq_context",
			"$= && $=->wq_context != COOKIE");
	verify_handle(step->result, wq->handle);
}

static void create_wq(struct step *step)
{
	struct ibv_wq_init_attr attr;

	expect_wq(step, &attr);
	wq_made(step, CALL(step, ibv_create_wq(attr.pd->context, &attr)), &attr);
}

OP(ibv_create_wq, .number = 161, .summary = "create a receive work queue", .areas = AREA_QUEUE,
   .needs = CAP(WQ), .makes = KIND_WQ, .convention = RETURNS_NULL, .arguments = { WQ_ARGUMENTS },
   .source = "ibv_create_wq($pd->context, &$.attr)", .run = create_wq);

static void modify_wq(struct step *step)
{
	struct ibv_wq *wq = pointer(step, "wq");
	enum ibv_wq_state before = wq->state;
	struct ibv_wq_attr attr[1];

	FILL(ibv_wq_attr, attr);
	SET_AS(attr, attr_mask, IBV_WQ_ATTR_STATE, "IBV_WQ_ATTR_STATE");
	SET_AS(attr, wq_state, number(step, "state"), "$state{IBV_WQS_}");
	unsure_if(step, attr->wq_state != before + 1 || attr->wq_state > IBV_WQS_ERR ||
				!device_has(CAP(STRICT)));
	intend(VERB_MODIFY_WQ);
	intend_handle(FIELD_HANDLE, object(step, "wq"));
	intend_field(FIELD_STATE, attr->wq_state);
	returned(step, CALL(step, ibv_modify_wq(wq, attr)));
	verify(wq->state == (step->status == STATUS_OK ? attr->wq_state : before), "wq->state");
}

OP(ibv_modify_wq, .number = 162, .summary = "move a WQ to another state", .areas = AREA_QUEUE,
   .needs = CAP(WQ), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("wq", WQ, 0),
		  CHOICE("state", 2,
			 CONSTANTS({ "RESET", IBV_WQS_RESET }, { "RDY", IBV_WQS_RDY },
				   { "ERR", IBV_WQS_ERR }),
			 IBV_WQS_RDY) },
   .source = "ibv_modify_wq($wq, &$.attr)", .run = modify_wq);

static void destroy_wq(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_wq(pointer(step, "wq"))));
}

OP(ibv_destroy_wq, .number = 163, .summary = "destroy a WQ", .areas = AREA_QUEUE, .needs = CAP(WQ),
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("wq", WQ, USE_ENDS) },
   .source = "ibv_destroy_wq($wq)", .run = destroy_wq);

/* Some providers go on reading the caller's array, so it lasts as long as the program. */
static void create_table(struct step *step)
{
	struct ibv_wq **wqs = pool_allocate(2 * sizeof(void *));
	struct ibv_rwq_ind_table_init_attr attr[1];
	struct ibv_rwq_ind_table *table;

	wqs[0] = pointer(step, "wq");
	wqs[1] = pointer(step, "second");
	SAY("struct ibv_wq *$.wqs[] = { $wq%s };", wqs[1] ? ", $second" : "");
	FILL(ibv_rwq_ind_table_init_attr, attr);
	SET(attr, log_ind_tbl_size, !!wqs[1]);
	SET_AS(attr, ind_tbl, wqs, "$.wqs");
	SET(attr, comp_mask, number(step, "mask"));
	invalid_if(step, attr->comp_mask, "a mask bit is unknown");
	unsure_if(step, !device_has(CAP(STRICT)));
	intend(VERB_CREATE_RWQ_TABLE);
	intend_field(FIELD_ENTRIES, attr->log_ind_tbl_size);
	table = CALL(step, ibv_create_rwq_ind_table(wqs[0]->context, attr));
	if (made_in_kernel(step, table, OBJECT_RWQ_TABLE))
		verify_handle(step->result, table->ind_tbl_handle);
}

OP(ibv_create_rwq_ind_table, .number = 164,
   .summary = "create an indirection table of one WQ or two", .areas = AREA_QUEUE, .needs = CAP(WQ),
   .makes = KIND_RWQ_TABLE, .convention = RETURNS_NULL,
   .arguments = { OBJECT("wq", WQ, USE_KERNEL_HOLDS),
		  OBJECT("second", WQ, USE_OPTIONAL | USE_KERNEL_HOLDS),
		  FLAGS("mask", 32, NULL, 0) },
   .source = "ibv_create_rwq_ind_table($wq->context, &$.attr)", .run = create_table);

static void destroy_table(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_rwq_ind_table(pointer(step, "table"))));
}

OP(ibv_destroy_rwq_ind_table, .number = 165, .summary = "destroy an indirection table",
   .areas = AREA_QUEUE, .needs = CAP(WQ), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("table", RWQ_TABLE, USE_ENDS) },
   .source = "ibv_destroy_rwq_ind_table($table)", .run = destroy_table);

#define HASH_KEY_BYTES 40

static void create_rss_qp(struct step *step)
{
	uint8_t key[UINT8_MAX] = {};
	struct ibv_qp_init_attr_ex attr = {
		.qp_context = COOKIE,
		.qp_type = IBV_QPT_RAW_PACKET,
		.comp_mask =
			IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_IND_TABLE | IBV_QP_INIT_ATTR_RX_HASH,
		.pd = pointer(step, "pd"),
		.rwq_ind_tbl = pointer(step, "table"),
		.rx_hash_conf = { IBV_RX_HASH_FUNC_TOEPLITZ, number(step, "key_length"), key,
				  number(step, "fields") },
	};
	struct qp_state *state;

	/* It takes a privilege, an Ethernet port, and fields that this device can hash. */
	unsure_if(step, true);
	intend(VERB_CREATE_QP);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_handle(FIELD_RWQ_TABLE, object(step, "table"));
	state = qp_track(step, CALL(step, ibv_create_qp_ex(attr.pd->context, &attr)), &attr.cap);
	if (!state)
		return;
	state->transport = 0;
	depend_on_domain(step->result, object(step, "pd"));
}

OP(create_rss_qp, .number = 166,
   .summary = "ibv_create_qp_ex() of a raw QP that spreads packets over a table's WQs",
   .areas = AREA_QUEUE, .needs = CAP(WQ), .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { OBJECT("pd", PD, USE_KERNEL_HOLDS), OBJECT("table", RWQ_TABLE, USE_KERNEL_HOLDS),
		  NUMBER("key_length", 8, HASH_KEY_BYTES),
		  FLAGS("fields", 32,
			CONSTANTS({ "SRC_IPV4", IBV_RX_HASH_SRC_IPV4 },
				  { "DST_IPV4", IBV_RX_HASH_DST_IPV4 },
				  { "SRC_PORT_UDP", IBV_RX_HASH_SRC_PORT_UDP },
				  { "DST_PORT_UDP", IBV_RX_HASH_DST_PORT_UDP }),
			IBV_RX_HASH_SRC_IPV4 | IBV_RX_HASH_DST_IPV4) },
   .source =
	   "ibv_create_qp_ex($pd->context, &(struct ibv_qp_init_attr_ex){ .qp_context = COOKIE,\n"
	   "\t.qp_type = IBV_QPT_RAW_PACKET, .pd = $pd, .rwq_ind_tbl = $table,\n"
	   "\t.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_IND_TABLE | IBV_QP_INIT_ATTR_RX_HASH,\n"
	   "\t.rx_hash_conf = { IBV_RX_HASH_FUNC_TOEPLITZ, $key_length, (uint8_t[255]){ 0 }, $fields{IBV_RX_HASH_} } })",
   .run = create_rss_qp);
