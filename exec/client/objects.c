/*
 * The calls of libibverbs and librdmacm that take an object first. The kernel never sees a pointer,
 * so only here can a dead one be told. Each passes its other arguments on as they are.
 */
#include <string.h>

#include "exec/client/gate.h"

#define OTHERS long b, long c, long d, long e, long f

/* A call with a dead object is not made, and gives @failure. */
#define USES(name, noun, failure)                                                       \
	INTERPOSE(long, name, void *object, OTHERS)                                     \
	{                                                                               \
		return grave_is_used(object, noun) ? (failure) :                        \
						     NEXT(name)(object, b, c, d, e, f); \
	}

#define DESTROYS(name, noun, failure, awaited)                                               \
	INTERPOSE(int, name, void *object)                                                   \
	{                                                                                    \
		return grave_is_used(object, noun) ?                                         \
			       (failure) :                                                   \
			       destroy(NEXT(name),                                           \
				       &(struct doomed){ object, .is_awaited = (awaited) }); \
	}

static site_t site_now(void)
{
	struct passage passage = gate_enter();
	site_t site = site_here();

	gate_leave(passage);
	return site;
}

static int destroy(int (*function)(void *), struct doomed *own)
{
	struct doomed *outer = doomed;
	int result, error;

	if (!gate_is_open())
		return function((void *)own->object);
	doomed = own;
	result = function((void *)own->object);
	doomed = NULL;
	error = errno;
	if (own->is_awaited)
		link_call(CALL(RETURNED, .has_no_reply = true, .site = NO_SITE));
	if (own->block) {
		own->released = own->released ?: site_now();
		grave_dig(own);
	}
	doomed = outer;
	errno = error;
	return result;
}

DESTROYS(ibv_close_device, "context", -1, false)
DESTROYS(ibv_dealloc_pd, "PD", EINVAL, false)
DESTROYS(ibv_dereg_mr, "MR", EINVAL, false)
DESTROYS(ibv_destroy_comp_channel, "completion channel", EINVAL, false)
DESTROYS(ibv_destroy_cq, "CQ", EINVAL, true)
DESTROYS(ibv_destroy_qp, "QP", EINVAL, true)
DESTROYS(ibv_destroy_srq, "SRQ", EINVAL, true)
DESTROYS(rdma_destroy_id, "cm id", -1, true)
DESTROYS(rdma_destroy_event_channel, "event channel", -1, false)
DESTROYS(rdma_ack_cm_event, "cm event", -1, false)

USES(ibv_query_device, "context", EINVAL)
USES(ibv_query_port, "context", EINVAL)
USES(ibv_query_gid, "context", -1)
USES(ibv_get_async_event, "context", -1)
USES(ibv_create_comp_channel, "context", 0)
USES(ibv_create_cq, "context", 0)
USES(ibv_reg_mr, "PD", 0)
USES(ibv_reg_mr_iova2, "PD", 0)
USES(ibv_reg_dmabuf_mr, "PD", 0)
USES(ibv_create_qp, "PD", 0)
USES(ibv_create_srq, "PD", 0)
USES(ibv_create_ah, "PD", 0)
USES(ibv_rereg_mr, "MR", -1)
USES(ibv_get_cq_event, "completion channel", -1)
USES(ibv_ack_cq_events, "CQ", 0)
USES(ibv_resize_cq, "CQ", EINVAL)
USES(ibv_modify_qp, "QP", EINVAL)
USES(ibv_query_qp, "QP", EINVAL)
USES(ibv_modify_srq, "SRQ", EINVAL)
USES(rdma_create_id, "event channel", -1)
USES(rdma_get_cm_event, "event channel", -1)
USES(rdma_resolve_addr, "cm id", -1)
USES(rdma_resolve_route, "cm id", -1)
USES(rdma_create_qp, "cm id", -1)
USES(rdma_destroy_qp, "cm id", 0)
USES(rdma_connect, "cm id", -1)
USES(rdma_accept, "cm id", -1)
USES(rdma_reject, "cm id", -1)
USES(rdma_disconnect, "cm id", -1)

INTERPOSE(int, ibv_destroy_ah, void *ah)
{
	if (grave_is_used(ah, "address handle"))
		return EINVAL;
	posts_check_ah(ah);
	return destroy(NEXT(ibv_destroy_ah), &(struct doomed){ ah });
}

/* However a context was opened, this comes before any post. */
INTERPOSE(void *, ibv_alloc_pd, void *context)
{
	if (grave_is_used(context, "context"))
		return NULL;
	if (gate_is_open())
		posts_watch(context);
	return NEXT(ibv_alloc_pd)(context);
}

/* A program that keeps more than these has had its leak noted already. */
static struct {
	void *_Atomic devices;
	site_t made;
} lists[64];

INTERPOSE(void *, ibv_get_device_list, int *count)
{
	void *devices = NEXT(ibv_get_device_list)(count);

	for (size_t i = 0; devices && i < ARRAY_SIZE(lists) && gate_is_open(); i++) {
		/* Inverted, so that a leak checker does not take it for a reference. */
		if (atomic_compare_exchange_strong(&lists[i].devices, &(void *){ NULL },
						   to_pointer(~(uintptr_t)devices))) {
			lists[i].made = site_now();
			break;
		}
	}
	return devices;
}

INTERPOSE(int, ibv_free_device_list, void *devices)
{
	struct doomed own = { devices };

	if (grave_is_used(devices, "device list"))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		if (lists[i].devices == to_pointer(~(uintptr_t)devices)) {
			own.made = lists[i].made;
			lists[i].devices = NULL;
		}
	}
	return destroy(NEXT(ibv_free_device_list), &own);
}

void objects_check_exit(void)
{
	static const char noun[] = "device list";

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (lists[i].devices)
			link_call_with(CALL(FINDING, .site = NO_SITE,
					    .values = { FINDING_LIST_LEFT_AT_EXIT, lists[i].made }),
				       noun, strlen(noun), NULL, 0);
}

void objects_after_fork(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		lists[i].devices = NULL;
}
