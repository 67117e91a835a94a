/* Making, refusing and ending a connection. */
#include "fuzz/ops/cm/cm.h"

#define PRIVATE_DATA NUMBER("private_data_len", 8, 0)
#define PARAMETERS NUMBER("defaults", 1, 0), PRIVATE_DATA, NUMBER("depth", 8, 1)

static const char private_data[UINT8_MAX] = "private";

/* NULL if the call asks for the defaults. A template has it as $param. */
static struct rdma_conn_param *parameters_of(struct step *step, struct rdma_conn_param *param)
{
	BIND("param", "%s", number(step, "defaults") ? "NULL" : "&$.param");
	if (number(step, "defaults"))
		return NULL;
	*param = (struct rdma_conn_param){ private_data, number(step, "private_data_len"),
					   number(step, "depth"), number(step, "depth") };
	SAY("struct rdma_conn_param $.param = { .private_data = (char[255]){ \"private\" },\n"
	    "\t.private_data_len = $private_data_len, .responder_resources = $depth, .initiator_depth = $depth };");
	return param;
}

static void connect_id(struct step *step)
{
	struct rdma_conn_param storage, *param;

	if (!cm_begin_bound(step))
		return;
	param = parameters_of(step, &storage);
	unsure_if(step, true);
	cm_returned(step, CALL(step, rdma_connect(pointer(step, "id"), param)));
}

CM_OP(rdma_connect, .number = 420, .summary = "send a request", .convention = RETURNS_MINUS_ONE,
      .arguments = { CM_ID, PARAMETERS }, .source = "rdma_connect($id, $param)", .run = connect_id);

static void accept_id(struct step *step)
{
	struct rdma_cm_id *id = pointer(step, "id");
	struct rdma_conn_param storage, *param;

	if (!cm_begin(step) ||
	    skip_if(step, !id_state_of(object(step, "id"))->is_passive,
		    "the id did not come with a request") ||
	    skip_if(step, number(step, "defaults") && !id->qp, "the defaults come from a QP"))
		return;
	param = parameters_of(step, &storage);
	unsure_if(step, true);
	cm_returned(step, CALL(step, rdma_accept(id, param)));
	id_settle_request(step);
}

CM_OP(rdma_accept, .number = 421, .summary = "accept a request", .convention = RETURNS_MINUS_ONE,
      .arguments = { CM_ID, PARAMETERS }, .source = "rdma_accept($id, $param)", .run = accept_id);

static void reject_id(struct step *step)
{
	if (!cm_begin(step))
		return;
	id_note_event(step, pointer(step, "id"));
	unsure_if(step, true);
	cm_returned(step, CALL(step, rdma_reject(pointer(step, "id"), private_data,
						 number(step, "private_data_len"))));
	id_settle_request(step);
}

CM_OP(rdma_reject, .number = 422, .summary = "refuse a request, or a response",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID, PRIVATE_DATA },
      .source = "rdma_reject($id, (char[255]){ \"private\" }, $private_data_len)",
      .run = reject_id);

static void establish(struct step *step)
{
	struct rdma_cm_id *id = pointer(step, "id");

	invalid_if(step, id->qp, "the id has a QP");
	unsure_if(step, true);
	if (cm_begin(step))
		cm_returned(step, CALL(step, rdma_establish(id)));
}

CM_OP(rdma_establish, .number = 423, .summary = "answer a response, for an id with no QP",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID }, .source = "rdma_establish($id)",
      .run = establish);

static void notify(struct step *step)
{
	unsure_if(step, true);
	if (cm_begin(step))
		cm_returned(step, CALL(step, rdma_notify(pointer(step, "id"), IBV_EVENT_COMM_EST)));
}

CM_OP(rdma_notify, .number = 424, .summary = "say that a packet has come before that answer",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID },
      .source = "rdma_notify($id, IBV_EVENT_COMM_EST)", .run = notify);

static void disconnect(struct step *step)
{
	unsure_if(step, true);
	if (cm_begin_completing(step))
		cm_returned(step, CALL(step, rdma_disconnect(pointer(step, "id"))));
}

CM_OP(rdma_disconnect, .number = 425, .summary = "end a connection",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID }, .source = "rdma_disconnect($id)",
      .run = disconnect);
