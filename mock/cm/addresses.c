/* Addresses and ports: binding, listening and resolving. */
#include <endian.h>
#include <string.h>

#include "mock/cm/cm.h"

/* The default of ip_local_port_range */
#define FIRST_LOCAL_PORT 32768
#define LOCAL_PORTS 28232

/* Where an IPv4 address lies in an IPv6 one. */
#define IPV4(endpoint) ((endpoint)->ip.s6_addr32[3])

bool endpoint_read(struct endpoint *endpoint, const void *socket_address)
{
	const struct sockaddr_in6 *long_form = socket_address;
	const struct sockaddr_in *short_form = socket_address;

	*endpoint = (struct endpoint){ short_form->sin_family, be16toh(short_form->sin_port) };
	if (endpoint->family == AF_INET6) {
		endpoint->ip = long_form->sin6_addr;
	} else if (endpoint->family == AF_INET) {
		endpoint->ip.s6_addr16[5] = 0xffff;
		IPV4(endpoint) = short_form->sin_addr.s_addr;
	}
	return endpoint->family == AF_INET || endpoint->family == AF_INET6;
}

uint16_t endpoint_write(const struct endpoint *endpoint, void *socket_address)
{
	if (endpoint->family == AF_INET) {
		*(struct sockaddr_in *)socket_address = (struct sockaddr_in){
			AF_INET, htobe16(endpoint->port), { IPV4(endpoint) }
		};
		return sizeof(struct sockaddr_in);
	}
	if (endpoint->family != AF_INET6)
		return 0;
	*(struct sockaddr_in6 *)socket_address =
		(struct sockaddr_in6){ AF_INET6, htobe16(endpoint->port),
				       .sin6_addr = endpoint->ip };
	return sizeof(struct sockaddr_in6);
}

static bool is_zero(const struct endpoint *endpoint)
{
	return endpoint->family == AF_INET ? !IPV4(endpoint) :
					     IN6_IS_ADDR_UNSPECIFIED(&endpoint->ip);
}

/* cma_any_addr(): a loopback address counts too. */
static bool is_any(const struct endpoint *endpoint)
{
	if (is_zero(endpoint))
		return true;
	return endpoint->family == AF_INET ? be32toh(IPV4(endpoint)) >> 24 == IN_LOOPBACKNET :
					     IN6_IS_ADDR_LOOPBACK(&endpoint->ip);
}

static bool is_shared(const struct endpoint *endpoint)
{
	return is_any(endpoint) || (network && network->is_interface(endpoint->ip.s6_addr));
}

static bool is_multicast(const struct endpoint *endpoint)
{
	return endpoint->family == AF_INET ? IN_MULTICAST(be32toh(IPV4(endpoint))) :
					     IN6_IS_ADDR_MULTICAST(&endpoint->ip);
}

/* The device that alone has the address; NULL if none does. */
static struct device *owner_of(const struct endpoint *endpoint)
{
	return network && !is_shared(endpoint) ? network->device_at(endpoint->ip.s6_addr) : NULL;
}

static bool is_usable(const struct device *device, const struct device *remote)
{
	enum link link = device->hardware.link;

	return !device->removed && (link == LINK_INFINIBAND || link == LINK_ROCE) &&
	       (!remote || remote->hardware.link == link);
}

struct device *cm_choose_device(const struct cm_id *id, const struct device *remote)
{
	if (id->device)
		return is_usable(id->device, remote) ? id->device : NULL;
	for (unsigned int i = 0; i < id->device_count; i++)
		if (is_usable(&id->devices[i], remote))
			return &id->devices[i];
	if (id->devices->hardware.link == LINK_IWARP)
		unmodelled(0, "the connection manager of iWARP");
	return NULL;
}

/* cma_check_port() */
static bool is_taken(const struct cm_id *id, const struct endpoint *wanted, bool reusing)
{
	for_each_id(other) {
		if (other == id || !other->has_port || other->port_space != id->port_space ||
		    other->source.port != wanted->port || (reusing && other->reuses_address))
			continue;
		if (id->keeps_family && other->keeps_family &&
		    other->source.family != wanted->family)
			continue;
		if (is_any(wanted) || is_any(&other->source) ||
		    IN6_ARE_ADDR_EQUAL(&wanted->ip, &other->source.ip))
			return true;
	}
	return false;
}

/* cma_get_port() */
static int take_port(struct cm_id *id, struct endpoint *wanted)
{
	if (wanted->port)
		return is_taken(id, wanted, id->reuses_address) ? -EADDRINUSE : 0;
	for (unsigned int tries = 0; tries < LOCAL_PORTS; tries++) {
		wanted->port = FIRST_LOCAL_PORT + ++kernel.ports->last_port % LOCAL_PORTS;
		if (!is_taken(id, wanted, false))
			return 0;
	}
	return -EADDRNOTAVAIL;
}

/* rdma_bind_addr() */
static int bind_to(struct cm_id *id, struct endpoint wanted)
{
	struct device *device = owner_of(&wanted);
	int error;

	if (id->state != ID_IDLE)
		return -EINVAL;
	if (device ? device->host != id->devices->host : !is_shared(&wanted))
		return -EADDRNOTAVAIL;
	if (!device && !is_any(&wanted) && !(device = cm_choose_device(id, NULL)))
		return -ENODEV;
	error = take_port(id, &wanted);
	if (error)
		return error;
	id->keeps_family |= wanted.family == AF_INET;
	id->source = wanted;
	id->device = device;
	id->has_port = true;
	id->state = ID_BOUND;
	return 0;
}

int cm_bind_ip(struct cm_request *request)
{
	struct endpoint wanted;

	return endpoint_read(&wanted, &request->in.bind_ip.addr) ? bind_to(request->id, wanted) :
								   -EINVAL;
}

/* librdmacm binds to AF_IB's wildcard, to learn whether the kernel has that family. */
int cm_bind(struct cm_request *request)
{
	static const uint8_t wildcard[16];
	const char *address = (const char *)&request->in.bind.addr;
	struct endpoint wanted;

	if (endpoint_read(&wanted, address))
		return bind_to(request->id, wanted);
	if (wanted.family != AF_IB)
		return -EINVAL;
	if (memcmp(address + offsetof(struct sockaddr_in6, sin6_addr), wildcard,
		   sizeof(wildcard)) != 0)
		return unmodelled(-EAFNOSUPPORT, "an AF_IB address");
	return bind_to(request->id, (struct endpoint){ AF_IB });
}

/* rdma_listen() */
int cm_listen(struct cm_request *request)
{
	struct cm_id *id = request->id;
	int error = 0;

	if (id->state == ID_IDLE)
		error = bind_to(id, (struct endpoint){ AF_INET, .ip.s6_addr16[5] = 0xffff });
	if (error || id->state != ID_BOUND)
		return error ?: -EINVAL;
	if (id->source.family == AF_IB)
		return unmodelled(-EAFNOSUPPORT, "an AF_IB address");
	if (id->reuses_address && is_taken(id, &id->source, false))
		return -EADDRINUSE;
	id->reuses_address = false;
	id->state = ID_LISTENING;
	return 0;
}

/* cma_find_listener() and cma_match_private_data() */
struct cm_id *cm_find_listener(const struct cm_id *id)
{
	const struct endpoint *wanted = &id->destination;
	const struct device *owner = owner_of(wanted);

	for_each_id(other) {
		if (other->state != ID_LISTENING || other->port_space != id->port_space ||
		    other->source.port != wanted->port || other->is_datagram != id->is_datagram)
			continue;
		if ((owner && owner->host != other->devices->host) ||
		    (other->keeps_family && other->source.family != wanted->family))
			continue;
		if (is_any(&other->source) || IN6_ARE_ADDR_EQUAL(&other->source.ip, &wanted->ip))
			return other;
	}
	return NULL;
}

/* The address that a route to the destination would start from. */
static void choose_source(struct cm_id *id)
{
	if (!is_zero(&id->source))
		return;
	id->source.ip = id->destination.ip;
	if (!is_shared(&id->destination) && id->device->hardware.link == LINK_ROCE)
		device_gid(id->device, id->source.ip.s6_addr);
}

/* rdma_resolve_addr(). Of an address that the hosts share, the port tells whose it is. */
static int resolve(struct cm_id *id, const void *from, const void *to)
{
	struct endpoint source, destination;
	const struct cm_id *listener;
	struct device *owner, *device;
	int error = 0;

	if (!endpoint_read(&destination, to))
		return destination.family == AF_IB ? unmodelled(-EAFNOSUPPORT, "an AF_IB address") :
						     -EINVAL;
	if (!endpoint_read(&source, from))
		source = (struct endpoint){ destination.family,
					    .ip.s6_addr16[5] =
						    destination.family == AF_INET ? 0xffff : 0 };
	if (id->state == ID_IDLE)
		error = bind_to(id, source);
	if (error || id->state != ID_BOUND || id->source.family != destination.family)
		return error ?: -EINVAL;
	if (is_zero(&destination))
		IPV4(&destination) = htobe32(destination.family == AF_INET ? INADDR_LOOPBACK : 1);
	id->destination = destination;
	owner = owner_of(&destination);
	device = cm_choose_device(id, owner);
	if (!device || !(owner || is_shared(&destination) || is_multicast(&destination))) {
		cm_raise(id, CM_ADDR_ERROR, device ? -EHOSTUNREACH : -ENODEV);
		return 0;
	}
	listener = cm_find_listener(id);
	id->device = device;
	id->remote_device = owner							   ?:
				    (listener ? cm_choose_device(listener, device) : NULL) ?:
											     device;
	choose_source(id);
	id->state = ID_ADDR_RESOLVED;
	cm_raise(id, CM_ADDR_RESOLVED, 0);
	return 0;
}

int cm_resolve_ip(struct cm_request *request)
{
	return resolve(request->id, &request->in.resolve_ip.src_addr,
		       &request->in.resolve_ip.dst_addr);
}

int cm_resolve_addr(struct cm_request *request)
{
	return resolve(request->id, &request->in.resolve.src_addr, &request->in.resolve.dst_addr);
}

int cm_resolve_route(struct cm_request *request)
{
	struct cm_id *id = request->id;

	if (id->state != ID_ADDR_RESOLVED)
		return -EINVAL;
	if (id->device->port_is_down) {
		cm_raise(id, CM_ROUTE_ERROR, -ETIMEDOUT);
		return 0;
	}
	id->state = ID_ROUTE_RESOLVED;
	cm_raise(id, CM_ROUTE_RESOLVED, 0);
	return 0;
}
