/* What the executor tells the NIC; see seam/work.h. */
#include "mock/providers/driver.h"

static struct uverbs_file *file_named(struct object_name name)
{
	return CONTAINER_OF(file_lookup(name.fd), struct uverbs_file, file);
}

static void *object_named(struct object_name name)
{
	return uobject_at(file_named(name), name.handle);
}

static struct qp *qp_named(struct object_name name)
{
	return ((struct qp *)object_named(name))->shared;
}

static void announce(struct object_name name, struct posted_work *work)
{
	struct uobject *queue = object_named(name);
	struct backlog *backlog;

	if (queue->type == OBJECT_SRQ) {
		backlog = &((struct srq *)queue)->receives;
	} else {
		struct qp *qp = (struct qp *)queue;

		backlog = work->type == WORK_RECEIVE ? &qp->receives : &qp->sends;
		work->peer = qp_find(queue->device, work->remote_qpn);
	}
	*(backlog->first ? &backlog->last->next : &backlog->first) = work;
	backlog->last = work;
	backlog->count++;
}

static bool set_pace(struct object_name name, struct pace pace)
{
	struct qp *qp = qp_named(name);

	qp->pace = pace;
	if (pace.mode != PACE_PAUSED)
		nic_progress();
	qp->pace = (struct pace){ pace.mode };
	return qp->state == QP_ERR;
}

static void arm(struct object_name name, bool solicited_only)
{
	channel_arm(object_named(name), solicited_only);
}

static void connect_qp(struct object_name name, uint32_t peer)
{
	struct qp *qp = qp_named(name);

	qp->peer = peer;
	qp->access = IB_UVERBS_ACCESS_REMOTE_READ | IB_UVERBS_ACCESS_REMOTE_WRITE;
	if (qp->state != QP_ERR)
		qp->state = QP_RTS;
}

static void raise_event(struct object_name name)
{
	static const enum async_event types[OBJECT_TYPE_COUNT] = {
		[OBJECT_QP] = ASYNC_QP_FATAL,
		[OBJECT_CQ] = ASYNC_CQ_ERR,
		[OBJECT_SRQ] = ASYNC_SRQ_ERR,
		[OBJECT_WQ] = ASYNC_WQ_FATAL,
	};
	struct device *device = file_named(name)->device;
	struct uobject *object = object_named(name);

	if (device->driver->raise_event)
		device->driver->raise_event(device, object);
	if (!object) {
		event_broadcast(device, ASYNC_PORT_ACTIVE);
		return;
	}
	event_raise(object, types[object->type]);
	if (object->type != OBJECT_QP)
		return;
	nic_break(qp_named(name));
	nic_run(qp_named(name));
}

const struct work_operations mock_work = { announce, set_pace, arm, connect_qp, raise_event };
