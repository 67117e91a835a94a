/* Where a packet goes: by LID on InfiniBand, and by GID on Ethernet. */
#include <endian.h>
#include <ifaddrs.h>
#include <netinet/in.h>
#include <netinet/ip.h>

#include "exec/server/traffic.h"
#include "mock/cm/cm.h"

#define MULTICAST_QPN 0xffffff
#define USE_OWN_QKEY BIT(31)
#define BTH_NEXT_HEADER 0x1b
#define HOP_LIMIT 64

struct cut {
	const struct device *one, *other;
	struct cut *next;
};

static struct cut *cuts;
static struct qp *member; /* of a group, to which a datagram is being delivered */

bool routes_is_interface(const uint8_t address[static 16])
{
	struct endpoint endpoint;
	struct ifaddrs *all;
	bool found = false;

	if (getifaddrs(&all))
		return false;
	for (const struct ifaddrs *each = all; each && !found; each = each->ifa_next)
		found = each->ifa_addr && endpoint_read(&endpoint, each->ifa_addr) &&
			!memcmp(&endpoint.ip, address, sizeof(endpoint.ip));
	freeifaddrs(all);
	return found;
}

static bool has_gid(const struct device *device, const uint8_t gid[static 16])
{
	uint8_t own[16];

	device_gid(device, own);
	return !memcmp(own, gid, sizeof(own));
}

/* By @gid, or with none by @lid. */
static struct device *find_device(uint16_t lid, const uint8_t *gid)
{
	for_each_host(host)
		for (struct device *device = host->devices;
		     device < host->devices + host->device_count; device++)
			if (gid ? has_gid(device, gid) :
				  !has_ethernet(device) && device->lid == lid)
				return device;
	return NULL;
}

struct device *routes_device_at(const uint8_t gid[static 16])
{
	return find_device(0, gid);
}

bool routes_join(const struct device *one, const struct device *other)
{
	for (const struct cut *cut = cuts; cut; cut = cut->next)
		if ((cut->one == one && cut->other == other) ||
		    (cut->one == other && cut->other == one))
			return false;
	return one->hardware.link == other->hardware.link && !one->port_is_down &&
	       !other->port_is_down && !other->removed;
}

void routes_cut(const struct device *one, const struct device *other)
{
	struct cut *cut = POOL_NEW(struct cut);

	*cut = (struct cut){ one, other, cuts };
	cuts = cut;
}

static struct address address_of(const struct qp *qp)
{
	const struct ib_uverbs_qp_dest *dest = &qp->attributes.dest;
	struct address address = { dest->dlid, dest->is_global };

	memcpy(address.gid, dest->dgid, sizeof(address.gid));
	return address;
}

static struct device *device_addressed(const struct device *from, const struct address *address)
{
	return find_device(address->lid, has_ethernet(from) ? address->gid : NULL);
}

/* Tests of one process often give no address, or that of a first host, and mean their own device.
 */
static bool may_mean_itself(const struct device *own, const struct address *address)
{
	static const uint8_t none[16];
	const struct device *named = device_addressed(own, address);

	if (named)
		return !named->host;
	return has_ethernet(own) ? !memcmp(address->gid, none, sizeof(none)) :
				   address->lid <= MAX_DEVICES;
}

static struct qp *find_qp(const struct qp *qp, const struct address *address, uint32_t number)
{
	const struct device *own = qp->object.device, *device = device_addressed(own, address);
	struct qp *found = device ? qp_find(device, number) : NULL;

	return found ?: may_mean_itself(own, address) ? qp_find(own, number) : NULL;
}

struct qp *routes_find_peer(const struct qp *qp, const struct work *work)
{
	struct sender *sender = sender_of(qp);
	struct address address = address_of(qp);
	const struct qp *peer;

	if (qp->transport == IB_UVERBS_QPT_UD)
		sender->peer = member ?: find_qp(qp, &work->address, work->remote_qpn);
	else if (!sender->peer || !sender->peer->handles)
		sender->peer = find_qp(qp, &address, qp->peer);
	peer = sender->peer;
	return peer && !sender_of(peer)->client->is_gone &&
			       routes_join(qp->object.device, peer->object.device) ?
		       sender->peer :
		       NULL;
}

struct device *routes_destination(const struct qp *qp)
{
	struct address address = address_of(qp);
	const struct qp *peer = find_qp(qp, &address, qp->peer);

	return peer ? peer->object.device : NULL;
}

/* False if its address handle is gone. */
static bool look_up_address(const struct qp *qp, struct work *work)
{
	const struct uverbs_file *file = qp->object.file;

	for (size_t handle = 0; work->ah_number && handle < file->capacity; handle++) {
		const struct ah *ah = (const struct ah *)file->handles[handle];

		if (!ah || ah->object.type != OBJECT_AH || ah->number != work->ah_number)
			continue;
		work->address = (struct address){ ah->attr.dlid, ah->attr.is_global };
		memcpy(work->address.gid, ah->attr.grh.dgid, sizeof(work->address.gid));
		return true;
	}
	return !work->ah_number;
}

/* RoCE v2 over IPv4 leaves its header in the second half. */
static void write_ipv4_header(uint8_t *grh, const uint8_t *source, const uint8_t *destination)
{
	union {
		struct iphdr ip;
		uint16_t words[sizeof(struct iphdr) / 2];
	} header = { { .version = 4, .ihl = 5, .ttl = HOP_LIMIT, .protocol = IPPROTO_UDP } };
	uint32_t sum = 0;

	memcpy(&header.ip.saddr, source + 12, sizeof(header.ip.saddr));
	memcpy(&header.ip.daddr, destination + 12, sizeof(header.ip.daddr));
	for (size_t i = 0; i < ARRAY_SIZE(header.words); i++)
		sum += header.words[i];
	sum = (sum & 0xffff) + (sum >> 16);
	header.ip.check = ~(sum + (sum >> 16));
	memset(grh, 0, GRH_BYTES);
	memcpy(grh + GRH_BYTES - sizeof(header), &header, sizeof(header));
}

static void write_grh(uint8_t grh[static GRH_BYTES], const struct device *device,
		      const struct address *to)
{
	struct in6_addr source;

	device_gid(device, source.s6_addr);
	if (IN6_IS_ADDR_V4MAPPED(&source)) {
		write_ipv4_header(grh, source.s6_addr, to->gid);
		return;
	}
	memcpy(grh, (uint8_t[8]){ 6 << 4, [6] = BTH_NEXT_HEADER, HOP_LIMIT }, 8);
	memcpy(grh + 8, &source, sizeof(source));
	memcpy(grh + 8 + sizeof(source), to->gid, sizeof(to->gid));
}

static void send_to_members(struct qp *qp, const struct work *work, const struct device *device)
{
	for_each_listed(each, struct qp, &device->qps) {
		struct work copy = *work;

		if (!qp_is_in_group(each, work->address.gid) ||
		    (each == qp && qp->flags & IB_UVERBS_QP_CREATE_BLOCK_MULTICAST_LOOPBACK))
			continue;
		member = each;
		transport_perform(qp, &copy);
		sender_of(each)->client->host->transfers++;
	}
	member = NULL;
}

enum wc_status routes_send_datagram(struct qp *qp, struct work *work)
{
	static uint8_t grh[GRH_BYTES];

	if (!look_up_address(qp, work))
		return WC_LOC_QP_OP_ERR;
	if (work->qkey & USE_OWN_QKEY)
		work->qkey = qp->attributes.qkey;
	if (work->address.is_global) {
		write_grh(grh, qp->object.device, &work->address);
		work->grh = grh;
	}
	if (work->remote_qpn == MULTICAST_QPN)
		for_each_host(host)
			for (unsigned int i = 0; i < host->device_count; i++)
				send_to_members(qp, work, &host->devices[i]);
	return transport_perform(qp, work);
}
