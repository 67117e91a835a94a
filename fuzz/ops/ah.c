/* Address handles. Each leads back to the device's own port. */
#include "fuzz/ops/queue_state.h"

KIND(AH, .noun = "address handle", .prefix = "ah", .c_type = "struct ibv_ah *", .in_context = true);

/* Some providers make one without the kernel, so nothing is sure to keep its PD. */
#define AH_PD OBJECT("pd", PD, USE_NEEDS)

static void ah_made(struct step *step, struct ibv_ah *ah)
{
	if (!made(step, ah))
		return;
	step->result->resource->kernel = objects_claim(OBJECT_AH);
	/* Nor may a twin destroy the PD. */
	model_link(step->result, object(step, "pd")->in_kernel->original, USE_BACKS);
	/* A library may keep many in a page that it registers. The MR holds the PD until it goes.
	 */
	objects_keep(OBJECT_MR, NULL);
	verify(ah->context == step->result->context->pointer, "ah->context");
	verify(ah->pd == pointer(step, "pd"), "ah->pd");
}

static void create_ah(struct step *step)
{
	struct ibv_ah_attr address[1];

	if (!find_own_address(step, object(step, "pd")->context->pointer, address))
		return;
	SAY(OWN_ADDRESS_IN_C("$pd->context") "$.address.sl = $sl;");
	address->sl = number(step, "sl");
	if (given(step, "is_global")) {
		unsure_if(step, address->is_global != number(step, "is_global"));
		SET(address, is_global, number(step, "is_global"));
	}
	if (given(step, "port_num")) {
		unsure_if(step, true);
		SET(address, port_num, number(step, "port_num"));
	}
	unsure_if(step, address->sl > 7);
	ah_made(step, CALL(step, ibv_create_ah(pointer(step, "pd"), address)));
}

OP(ibv_create_ah, .number = 148, .summary = "create an address handle for the device's own port",
   .areas = AREA_QUEUE, .needs = CAP(AH), .makes = KIND_AH, .convention = RETURNS_NULL,
   .arguments = { AH_PD, NUMBER("sl", 4, 0), IMPLIED("is_global", 1, "as the port needs"),
		  IMPLIED("port_num", 2, "the port in use") },
   .source = "ibv_create_ah($pd, &$.address)", .run = create_ah);

static void create_ah_from_wc(struct step *step)
{
	struct ibv_ah_attr address;

	if (!find_own_address(step, object(step, "pd")->context->pointer, &address))
		return;
	/* Whether the port has a GID of the header's type is not ours to know. */
	unsure_if(step, address.is_global);
	ah_made(step, CALL(step, answer_address(pointer(step, "pd"), &address)));
}

OP(ibv_create_ah_from_wc, .number = 149,
   .summary = "create an address handle for the sender of a datagram from the same port",
   .areas = AREA_QUEUE, .needs = CAP(AH), .makes = KIND_AH, .convention = RETURNS_NULL,
   .arguments = { AH_PD },
   .source = OWN_ADDRESS_IN_C("$pd->context") ">answer_address($pd, &$.address)",
   .run = create_ah_from_wc);

static void destroy_ah(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_ah(pointer(step, "ah"))));
}

OP(ibv_destroy_ah, .number = 150, .summary = "destroy an address handle", .areas = AREA_QUEUE,
   .needs = CAP(AH), .convention = RETURNS_ERRNO, .arguments = { OBJECT("ah", AH, USE_ENDS) },
   .source = "ibv_destroy_ah($ah)", .run = destroy_ah);
