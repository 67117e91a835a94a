/* Asking after a device, its port, and the lesser attributes of a QP. */
#include "fuzz/ops/queue_state.h"

#define CTX OBJECT("ctx", CONTEXT, 0)
#define PORT_ARGUMENT NUMBER("port", 8, 1)
#define MAX_GID_ENTRIES 15

static void query_device(struct step *step)
{
	struct ibv_device_attr attr;

	if (returned(step, CALL(step, ibv_query_device(pointer(step, "ctx"), &attr))))
		verify(attr.phys_port_cnt, "attr->phys_port_cnt");
}

OP(ibv_query_device, .number = 175, .summary = "ask for a device's attributes", .areas = AREA_QUEUE,
   .convention = RETURNS_ERRNO, .arguments = { CTX },
   .source = "ibv_query_device($ctx, &(struct ibv_device_attr){ 0 })", .run = query_device);

static void query_device_ex(struct step *step)
{
	struct ibv_query_device_ex_input input = { number(step, "mask") };
	struct ibv_device_attr_ex attr;

	invalid_if(step, input.comp_mask, "a mask bit is unknown");
	if (returned(step, CALL(step, ibv_query_device_ex(pointer(step, "ctx"), &input, &attr))))
		verify(attr.orig_attr.phys_port_cnt, "attr->phys_port_cnt");
}

OP(ibv_query_device_ex, .number = 176, .summary = "ask for a device's extended attributes",
   .areas = AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { CTX, FLAGS("mask", 32, NULL, 0) },
   .source =
	   "ibv_query_device_ex($ctx, &(struct ibv_query_device_ex_input){ $mask },\n\t&(struct ibv_device_attr_ex){ 0 })",
   .run = query_device_ex);

/* Only the first entry of the first port's tables is sure to be there. */
static void expect_entry(struct step *step)
{
	invalid_if(step, !number(step, "port"), "ports are numbered from 1");
	unsure_if(step,
		  number(step, "port") != 1 || (takes(step, "index") && number(step, "index")));
}

static void query_port(struct step *step)
{
	struct ibv_port_attr attr;

	expect_entry(step);
	returned(step,
		 CALL(step, ibv_query_port(pointer(step, "ctx"), number(step, "port"), &attr)));
}

NAMED_OP(query_port, "ibv_query_port", .number = 177, .summary = "ask for a port's attributes",
	 .areas = AREA_QUEUE, .convention = RETURNS_ERRNO, .arguments = { CTX, PORT_ARGUMENT },
	 .source = "ibv_query_port($ctx, $port, &(struct ibv_port_attr){ 0 })", .run = query_port);

static void query_gid(struct step *step)
{
	union ibv_gid gid;

	expect_entry(step);
	returned_negative(step,
			  -!!CALL(step, ibv_query_gid(pointer(step, "ctx"), number(step, "port"),
						      (int)number(step, "index"), &gid)));
}

OP(ibv_query_gid, .number = 178, .summary = "ask for one of a port's GIDs", .areas = AREA_QUEUE,
   .convention = RETURNS_STATUS, .arguments = { CTX, PORT_ARGUMENT, NUMBER("index", 16, 0) },
   .source = "ibv_query_gid($ctx, $port, $index, &(union ibv_gid){ 0 })", .run = query_gid);

static void query_gid_ex(struct step *step)
{
	struct ibv_gid_entry entry;

	expect_entry(step);
	if (returned(step, CALL(step, ibv_query_gid_ex(pointer(step, "ctx"), number(step, "port"),
						       number(step, "index"), &entry, 0))))
		verify(entry.port_num == number(step, "port") &&
			       entry.gid_index == number(step, "index"),
		       "entry");
}

OP(ibv_query_gid_ex, .number = 179, .summary = "ask for one of a port's GIDs, with its type",
   .areas = AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { CTX, PORT_ARGUMENT, NUMBER("index", 16, 0) },
   .source = "ibv_query_gid_ex($ctx, $port, $index, &(struct ibv_gid_entry){ 0 }, 0)",
   .run = query_gid_ex);

static void query_gid_table(struct step *step)
{
	struct ibv_gid_entry entries[MAX_GID_ENTRIES];
	uint64_t room = number(step, "max_entries");
	ssize_t count;

	unsure_if(step, !room);
	count = CALL(step, ibv_query_gid_table(pointer(step, "ctx"),
					       &entries[MAX_GID_ENTRIES - room], room, 0));
	if (returned(step, count < 0 ? (int)-count : 0))
		verify((uint64_t)count <= room, "number of entries");
}

OP(ibv_query_gid_table, .number = 180, .summary = "ask for all of a device's GIDs",
   .areas = AREA_QUEUE, .convention = RETURNS_STATUS,
   .arguments = { CTX, NUMBER("max_entries", 4, MAX_GID_ENTRIES) },
   .source = "ibv_query_gid_table($ctx, (struct ibv_gid_entry[15]){ 0 }, $max_entries, 0) < 0",
   .run = query_gid_table);

/* An iWARP port has no P_Keys at all. */
static void query_pkey(struct step *step)
{
	__be16 pkey;

	expect_entry(step);
	unsure_if(step, is_iwarp(object(step, "ctx")));
	returned_negative(step,
			  CALL(step, ibv_query_pkey(pointer(step, "ctx"), number(step, "port"),
						    (int)number(step, "index"), &pkey)));
}

OP(ibv_query_pkey, .number = 181, .summary = "ask for one of a port's P_Keys", .areas = AREA_QUEUE,
   .convention = RETURNS_STATUS, .arguments = { CTX, PORT_ARGUMENT, NUMBER("index", 16, 0) },
   .source = "ibv_query_pkey($ctx, $port, $index, &(__be16){ 0 })", .run = query_pkey);

static void get_pkey_index(struct step *step)
{
	expect_entry(step);
	unsure_if(step, is_iwarp(object(step, "ctx")) || number(step, "pkey") != UINT16_MAX);
	returned_negative(step,
			  CALL(step, ibv_get_pkey_index(pointer(step, "ctx"), number(step, "port"),
							number(step, "pkey"))));
}

OP(ibv_get_pkey_index, .number = 182, .summary = "find a P_Key in a port's table",
   .areas = AREA_QUEUE, .convention = RETURNS_STATUS,
   .arguments = { CTX, PORT_ARGUMENT, NUMBER("pkey", 16, UINT16_MAX) },
   .source = "ibv_get_pkey_index($ctx, $port, $pkey) < 0", .run = get_pkey_index);

/* Few devices have the calls that follow, and none promises to. */
static void query_rt_values(struct step *step)
{
	struct ibv_values_ex values = { number(step, "mask") };

	if (skip_if(step, device_is_removed(), "a removed device has no clock"))
		return;
	unsure_if(step, true);
	returned(step, CALL(step, ibv_query_rt_values_ex(pointer(step, "ctx"), &values)));
}

OP(ibv_query_rt_values_ex, .number = 183, .summary = "read a device's clock", .areas = AREA_QUEUE,
   .convention = RETURNS_ERRNO,
   .arguments = { CTX, FLAGS("mask", 32, CONSTANTS({ "RAW_CLOCK", IBV_VALUES_MASK_RAW_CLOCK }),
			     IBV_VALUES_MASK_RAW_CLOCK) },
   .source =
	   "ibv_query_rt_values_ex($ctx, &(struct ibv_values_ex){ .comp_mask = $mask{IBV_VALUES_MASK_} })",
   .run = query_rt_values);

static void query_data_in_order(struct step *step)
{
	CALL_VOID(step, ibv_query_qp_data_in_order(pointer(step, "qp"), number(step, "opcode"),
						   number(step, "flags")));
}

OP(ibv_query_qp_data_in_order, .number = 184,
   .summary = "ask whether a QP writes each message in order", .areas = AREA_QUEUE,
   .arguments = { OBJECT("qp", QP, 0), NUMBER("opcode", 3, IBV_WR_RDMA_WRITE),
		  NUMBER("flags", 2, 0) },
   .source = "ibv_query_qp_data_in_order($qp, $opcode, $flags)", .run = query_data_in_order);

static void query_ece(struct step *step)
{
	unsure_if(step, true);
	returned(step, CALL(step, ibv_query_ece(pointer(step, "qp"), &(struct ibv_ece){})));
}

OP(ibv_query_ece, .number = 185,
   .summary = "ask for a QP's options of enhanced connection establishment", .areas = AREA_QUEUE,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("qp", QP, 0) },
   .source = "ibv_query_ece($qp, &(struct ibv_ece){ 0 })", .run = query_ece);

static void set_ece(struct step *step)
{
	struct ibv_ece ece = { number(step, "vendor_id"), number(step, "options") };

	unsure_if(step, true);
	returned(step, CALL(step, ibv_set_ece(pointer(step, "qp"), &ece)));
}

OP(ibv_set_ece, .number = 186, .summary = "set a QP's options of enhanced connection establishment",
   .areas = AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), NUMBER("vendor_id", 24, 0x15b3), NUMBER("options", 32, 0) },
   .source = "ibv_set_ece($qp, &(struct ibv_ece){ .vendor_id = $vendor_id, .options = $options })",
   .run = set_ece);

static void limit_rate(struct step *step)
{
	struct ibv_qp_rate_limit_attr attr = { number(step, "rate_limit"),
					       number(step, "max_burst_sz") };

	unsure_if(step, true);
	returned(step, CALL(step, ibv_modify_qp_rate_limit(pointer(step, "qp"), &attr)));
}

OP(ibv_modify_qp_rate_limit, .number = 187, .summary = "limit how fast a QP sends",
   .areas = AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), NUMBER("rate_limit", 32, 1000),
		  NUMBER("max_burst_sz", 32, 0) },
   .source =
	   "ibv_modify_qp_rate_limit($qp,\n\t&(struct ibv_qp_rate_limit_attr){ .rate_limit = $rate_limit, .max_burst_sz = $max_burst_sz })",
   .run = limit_rate);
