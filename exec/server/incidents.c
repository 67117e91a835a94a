/* What each incident does; see exec/incident.h. */
#include "exec/server/traffic.h"
#include "mock/cm/cm.h"
#include "mock/mock.h"

static void unplug_if_due(struct host *host, struct device *device, site_t site)
{
	if (!device->driver->removable || device->removed ||
	    !points_meet(host, INCIDENT_UNPLUG, site))
		return;
	host->board->devices[device->index].removed = true;
	uverbs_remove_device(device);
	cm_remove_device(device);
}

void incidents_at_object(struct device *device)
{
	unplug_if_due(serving.host, device, serving.call.site);
}

static void lose_peer(const struct qp *qp)
{
	const struct device *peer = routes_destination(qp);

	if (!peer)
		return;
	routes_cut(qp->object.device, peer);
	cm_sever(qp->object.device, peer);
}

enum wc_status incidents_at_flight(struct sender *sender, const struct flight *flight)
{
	struct device *device = sender->qp->object.device;
	bool is_reliable = sender->qp->transport == IB_UVERBS_QPT_RC;
	struct host *host = sender->client->host;
	enum wc_status status = WC_SUCCESS;
	const struct incident *incident;

	incident = points_meet(host, INCIDENT_COMPLETION, flight->site);
	if (incident)
		status = incident->status ?: is_reliable ? WC_REM_OP_ERR : WC_LOC_QP_OP_ERR;
	if (is_reliable && points_meet(host, INCIDENT_PEER, flight->site)) {
		lose_peer(sender->qp);
		status = WC_RETRY_EXC_ERR;
	}
	if (points_meet(host, INCIDENT_PORT, flight->site)) {
		device->port_is_down = true;
		event_broadcast(device, ASYNC_PORT_ERR);
		status = is_reliable ? WC_RETRY_EXC_ERR : status;
	}
	if (points_meet(host, INCIDENT_LATE, flight->site) && !status)
		holds_make_late(sender);
	unplug_if_due(host, device, flight->site);
	return status;
}
