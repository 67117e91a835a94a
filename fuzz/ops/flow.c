/* What steers packets to a QP: flow rules with their counters, and multicast groups. */
#include "fuzz/helpers/flow.h"
#include "fuzz/ops/queue_state.h"
#include "seam/state/pool.h"

KIND(FLOW, .noun = "flow", .prefix = "flow", .c_type = "struct ibv_flow *", .in_context = true);
KIND(COUNTERS, .noun = "set of counters", .prefix = "counters", .c_type = "struct ibv_counters *",
     .in_context = true);
KIND(MULTICAST, .noun = "multicast attachment", .prefix = "group", .c_type = "struct multicast ",
     .in_context = true);

/* clang-format off */
#define FOR_EACH_SPEC(row) \
	row(0, ETH, eth) row(1, IPV4, ipv4) row(2, IPV6, ipv6) row(3, IPV4_EXT, ipv4_ext) \
	row(4, ESP, esp) row(5, TCP, tcp_udp) row(6, UDP, tcp_udp) row(7, VXLAN_TUNNEL, tunnel) \
	row(8, GRE, gre) row(9, MPLS, mpls) row(10, ACTION_TAG, action_tag) row(11, ACTION_DROP, action_drop)
/* clang-format on */

#define SPEC_NAME(bit, type, structure) { #type, BIT(bit) },
static const struct constant spec_names[] = { FOR_EACH_SPEC(SPEC_NAME){} };

static void add_specs(struct flow_rule *rule, uint64_t wanted)
{
#define SPEC_ROW(bit, type, structure) \
	{ IBV_FLOW_SPEC_##type, sizeof(struct ibv_flow_spec_##structure), #structure },
	static const struct {
		enum ibv_flow_spec_type type;
		size_t size;
		const char *structure;
	} specs[] = { FOR_EACH_SPEC(SPEC_ROW) };

	for (size_t i = 0; i < ARRAY_SIZE(specs); i++) {
		if (!(wanted & BIT(i)))
			continue;
		add_spec(rule, specs[i].type, specs[i].size);
		SAY("add_spec(&$.rule, IBV_FLOW_SPEC_%s, sizeof(struct ibv_flow_spec_%s));",
		    spec_names[i].name, specs[i].structure);
	}
}

static void create_flow(struct step *step)
{
	struct ibv_qp *qp = pointer(step, "qp");
	struct flow_rule rule = { { .type = number(step, "type"),
				    .size = sizeof(rule.attr),
				    .port = seam.backend->host->port,
				    .flags = number(step, "flags") } };
	struct ibv_flow *flow;

	if (skip_if(step, seam.backend->host->cautious, ON_THE_NETWORK))
		return;
	SAY("struct flow_rule $.rule = { .attr = { .type = $type{IBV_FLOW_ATTR_}, .size = sizeof(struct ibv_flow_attr),\n"
	    "\t.port = 1, .flags = $flags{IBV_FLOW_ATTR_FLAGS_} } };");
	if (given(step, "counters")) {
		add_counters(&rule, pointer(step, "counters"));
		SAY("add_counters(&$.rule, $counters);");
	}
	add_specs(&rule, number(step, "specs"));
	invalid_if(step, qp->qp_type != IBV_QPT_UD && qp->qp_type != IBV_QPT_RAW_PACKET,
		   "only a UD or raw QP takes a flow");
	/* Which rules a device can steer by is its own affair. */
	unsure_if(step, true);
	intend(VERB_CREATE_FLOW);
	intend_handle(FIELD_HANDLE, object(step, "qp"));
	flow = CALL(step, ibv_create_flow(qp, &rule.attr));
	if (!made_in_kernel(step, flow, OBJECT_FLOW))
		return;
	verify(flow->context == qp->context, "flow->context");
	verify_handle(step->result, flow->handle);
}

OP(ibv_create_flow, .number = 167,
   .summary = "steer packets to a QP, by specs that match everything", .areas = AREA_QUEUE,
   .needs = CAP(FLOWS), .makes = KIND_FLOW, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("qp", QP, USE_KERNEL_HOLDS), FLAGS("specs", 12, spec_names, BIT(0)),
		  CHOICE("type", 2,
			 CONSTANTS({ "NORMAL", IBV_FLOW_ATTR_NORMAL },
				   { "ALL_DEFAULT", IBV_FLOW_ATTR_ALL_DEFAULT },
				   { "MC_DEFAULT", IBV_FLOW_ATTR_MC_DEFAULT },
				   { "SNIFFER", IBV_FLOW_ATTR_SNIFFER }),
			 IBV_FLOW_ATTR_NORMAL),
		  FLAGS("flags", 32,
			CONSTANTS({ "DONT_TRAP", IBV_FLOW_ATTR_FLAGS_DONT_TRAP },
				  { "EGRESS", IBV_FLOW_ATTR_FLAGS_EGRESS }),
			0),
		  OBJECT("counters", COUNTERS, USE_OPTIONAL | USE_KERNEL_HOLDS) },
   .source = "ibv_create_flow($qp, &$.rule.attr)", .run = create_flow);

static void destroy_flow(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_flow(pointer(step, "flow"))));
}

OP(ibv_destroy_flow, .number = 168, .summary = "destroy a flow", .areas = AREA_QUEUE,
   .needs = CAP(FLOWS), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("flow", FLOW, USE_ENDS) }, .source = "ibv_destroy_flow($flow)",
   .run = destroy_flow);

static void create_counters(struct step *step)
{
	struct ibv_counters_init_attr attr = { number(step, "mask") };

	invalid_if(step, attr.comp_mask, "a mask bit is unknown");
	intend(VERB_CREATE_COUNTERS);
	made_in_kernel(step, CALL(step, ibv_create_counters(pointer(step, "ctx"), &attr)),
		       OBJECT_COUNTERS);
}

OP(ibv_create_counters, .number = 169, .summary = "create a set of counters", .areas = AREA_QUEUE,
   .needs = CAP(COUNTERS), .makes = KIND_COUNTERS, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), FLAGS("mask", 32, NULL, 0) },
   .source = "ibv_create_counters($ctx, &(struct ibv_counters_init_attr){ $mask })",
   .run = create_counters);

static void attach_counters(struct step *step)
{
	struct ibv_counter_attach_attr attr = { number(step, "description"),
						number(step, "index") };
	int error =
		CALL(step, ibv_attach_counters_point_flow(pointer(step, "counters"), &attr, NULL));

	/* ibv_attach_counters_point_flow(3). Another thread's flow may come or go on either side.
	 */
	invalid_if(step, !step->overlapped && object(step, "counters")->resource->holders,
		   "a flow already feeds the counters");
	unsure_if(step, step->overlapped);
	returned(step, error);
}

OP(ibv_attach_counters_point_flow, .number = 170,
   .summary = "add a counter to a set, for a flow that is yet to be made", .areas = AREA_QUEUE,
   .needs = CAP(COUNTERS), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("counters", COUNTERS, 0),
		  CHOICE("description", 1,
			 CONSTANTS({ "PACKETS", IBV_COUNTER_PACKETS },
				   { "BYTES", IBV_COUNTER_BYTES }),
			 IBV_COUNTER_PACKETS),
		  NUMBER("index", 32, 0) },
   .source =
	   "ibv_attach_counters_point_flow($counters,\n\t&(struct ibv_counter_attach_attr){ .counter_desc = $description{IBV_COUNTER_}, .index = $index }, NULL)",
   .run = attach_counters);

static void read_counters(struct step *step)
{
	uint64_t values[15];

	unsure_if(step, !object(step, "counters")->resource->holders || !number(step, "count") ||
				number(step, "flags") > 1);
	intend(VERB_READ_COUNTERS);
	intend_handle(FIELD_HANDLE, object(step, "counters"));
	returned(step, CALL(step, ibv_read_counters(pointer(step, "counters"), values,
						    number(step, "count"), number(step, "flags"))));
	unsure_if(step, step->overlapped);
}

OP(ibv_read_counters, .number = 171, .summary = "read a set of counters", .areas = AREA_QUEUE,
   .needs = CAP(COUNTERS), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("counters", COUNTERS, 0), NUMBER("count", 4, 2), NUMBER("flags", 32, 0) },
   .source = "ibv_read_counters($counters, (uint64_t[15]){ 0 }, $count, $flags)",
   .run = read_counters);

static void destroy_counters(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_counters(pointer(step, "counters"))));
}

OP(ibv_destroy_counters, .number = 172, .summary = "destroy a set of counters", .areas = AREA_QUEUE,
   .needs = CAP(COUNTERS), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("counters", COUNTERS, USE_ENDS) },
   .source = "ibv_destroy_counters($counters)", .run = destroy_counters);

#define FIRST_MULTICAST_LID 0xc000

/* Each call has a group of its own, since the kernel does not count a second attachment to one. */
static void attach_mcast(struct step *step)
{
	struct multicast *group = POOL_NEW(struct multicast);

	if (skip_if(step, seam.backend->host->cautious, ON_THE_NETWORK))
		return;
	*group = multicast_group(pointer(step, "qp"), current->index, number(step, "lid"));
	BIND("number", "%d", current->index);
	invalid_if(step, group->qp->qp_type != IBV_QPT_UD, "only a UD QP can be attached");
	unsure_if(step, group->lid < FIRST_MULTICAST_LID || group->lid == UINT16_MAX);
	intend(VERB_ATTACH_MCAST);
	intend_handle(FIELD_HANDLE, object(step, "qp"));
	intend_field(FIELD_LID, group->lid);
	if (returned(step, CALL(step, ibv_attach_mcast(group->qp, &group->gid, group->lid))))
		made(step, group);
}

OP(ibv_attach_mcast, .number = 173, .summary = "attach a QP to a new multicast group",
   .areas = AREA_QUEUE, .needs = CAP(MULTICAST), .makes = KIND_MULTICAST,
   .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, USE_KERNEL_HOLDS), NUMBER("lid", 16, FIRST_MULTICAST_LID + 1) },
   .source =
	   "$new = multicast_group($qp, $number, $lid);\n>ibv_attach_mcast($=.qp, &$=.gid, $=.lid)",
   .run = attach_mcast);

static void detach_mcast(struct step *step)
{
	const struct multicast *group = pointer(step, "group");

	intend(VERB_DETACH_MCAST);
	returned(step, CALL(step, ibv_detach_mcast(group->qp, &group->gid, group->lid)));
}

OP(ibv_detach_mcast, .number = 174, .summary = "detach a QP from a multicast group",
   .areas = AREA_QUEUE, .needs = CAP(MULTICAST), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("group", MULTICAST, USE_ENDS) },
   .source = "ibv_detach_mcast($group.qp, &$group.gid, $group.lid)", .run = detach_mcast);
