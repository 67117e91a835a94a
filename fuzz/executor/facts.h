/*
 * Facts: what is special about an object, or about one call's situation. A call has the facts of
 * its arguments and of their contexts. The rules of known findings name them, and the fuzzer counts
 * each pairing of an op and a fact as coverage.
 */
#ifndef FUZZ_EXECUTOR_FACTS_H
#define FUZZ_EXECUTOR_FACTS_H

#include "base/util.h"

enum fact {
	FACT_IMPORTED,
	FACT_SHARED,   /* it has, or had, a twin */
	FACT_ORPHANED, /* its twin has destroyed the kernel object */
	FACT_PARENT_DOMAIN,
	FACT_ALLOCATORS,
	FACT_ON_DEMAND,
	FACT_DMABUF,
	FACT_DEVICE_MEMORY,
	FACT_NULL_MR,
	FACT_HEAP,
	FACT_HUGE,
	FACT_READ_ONLY,
	FACT_REMAPPED,
	FACT_DEGRADED, /* made while something failed, so it may lack abilities */
	FACT_CLOSED,   /* an object of pyverbs that no longer wraps anything */
	FACT_BORROWED, /* one whose memory is not its own */
	FACT_USED,     /* a QP that has been brought up, had work in flight, or been put in error */
	FACT_TWO_CQS,  /* a QP whose send_cq is not its recv_cq */
	/* Of a call alone */
	FACT_FAULTED, /* a call into pyverbs that has a fault, fired or not */
	FACT_RAISED,
	FACT_PARENT,	  /* the program still holds something that was made from its object */
	FACT_TWINS_CHILD, /* and something among that was made from a twin */
	FACT_GARBAGE, /* its object has a child in a cycle, or goes into one after its parent was
				 dropped */
	FACT_NO_MR,   /* a bind without one */
	FACT_FLUSHING,
	FACT_SENDING,	 /* fill_queues() on a QP that is ready to send */
	FACT_QUEUE_FULL, /* more is posted than the queue has room for */
	FACT_ONE_SGE,
	FACT_TOO_MANY_SGES,
	FACT_TOO_MUCH_INLINE,
	FACT_WR_CALLS,	/* post_send() through ibv_wr_*() */
	FACT_NOT_READY, /* post_send() on a QP that has not reached RTS */
	FACT_UNSIGNALLED,
	FACT_XRC,      /* post_send() on such a QP */
	FACT_SRQ,      /* a QP that has one */
	FACT_EMPTY,    /* a queue that is to have no entries, or a request with no SGEs */
	FACT_OUTLIVED, /* a poll of a CQ that may still speak of a QP that was reset or destroyed */
	FACT_HOLE,
	FACT_IN_FLIGHT, /* a reset, destroy or resize of a queue with work that is not yet polled */
	FACT_POLLING,	/* a reset or destroy of a QP while a poll of its CQ is open */
	FACT_OVERFLOW,	/* a start and a length add up to more than 64 bits hold */
	FACT_INVALID,
	FACT_FORK_TRACKING,
	FACT_DEVICE_REMOVED,
	FACT_COMPANIONS,  /* the library keeps kernel objects of its own for what is destroyed */
	FACT_LONG_STRIDE, /* a layout that repeats every 64 KiB or more */
	FACT_HOLDS_EVENT, /* on a synchronous cm id that keeps an event in id->event */
	FACT_EXTENDED_CQ, /* the destroy of an XRC SRQ whose CQ is an extended one */
	FACT_COUNT
};

static_assert(FACT_COUNT <= 64, "a set of facts is a mask of 64 bits");

#define FACT(name) BIT(FACT_##name)

static inline const char *fact_name(enum fact fact)
{
	static const char *const names[FACT_COUNT] = {
		[FACT_IMPORTED] = "imported",
		[FACT_SHARED] = "shared",
		[FACT_ORPHANED] = "orphaned",
		[FACT_PARENT_DOMAIN] = "parent_domain",
		[FACT_ALLOCATORS] = "allocators",
		[FACT_ON_DEMAND] = "on_demand",
		[FACT_DMABUF] = "dmabuf",
		[FACT_DEVICE_MEMORY] = "device_memory",
		[FACT_NULL_MR] = "null_mr",
		[FACT_HEAP] = "heap",
		[FACT_HUGE] = "huge",
		[FACT_READ_ONLY] = "read_only",
		[FACT_REMAPPED] = "remapped",
		[FACT_DEGRADED] = "degraded",
		[FACT_CLOSED] = "closed",
		[FACT_BORROWED] = "borrowed",
		[FACT_USED] = "used",
		[FACT_TWO_CQS] = "two_cqs",
		[FACT_FAULTED] = "faulted",
		[FACT_RAISED] = "raised",
		[FACT_PARENT] = "parent",
		[FACT_TWINS_CHILD] = "twins_child",
		[FACT_GARBAGE] = "garbage",
		[FACT_NO_MR] = "no_mr",
		[FACT_FLUSHING] = "flushing",
		[FACT_SENDING] = "sending",
		[FACT_QUEUE_FULL] = "queue_full",
		[FACT_ONE_SGE] = "one_sge",
		[FACT_TOO_MANY_SGES] = "too_many_sges",
		[FACT_TOO_MUCH_INLINE] = "too_much_inline",
		[FACT_WR_CALLS] = "wr_calls",
		[FACT_NOT_READY] = "not_ready",
		[FACT_UNSIGNALLED] = "unsignalled",
		[FACT_XRC] = "xrc",
		[FACT_SRQ] = "srq",
		[FACT_EMPTY] = "empty",
		[FACT_EXTENDED_CQ] = "extended_cq",
		[FACT_OUTLIVED] = "outlived",
		[FACT_HOLE] = "hole",
		[FACT_IN_FLIGHT] = "in_flight",
		[FACT_POLLING] = "polling",
		[FACT_OVERFLOW] = "overflow",
		[FACT_INVALID] = "invalid",
		[FACT_FORK_TRACKING] = "fork_tracking",
		[FACT_DEVICE_REMOVED] = "device_removed",
		[FACT_COMPANIONS] = "companions",
		[FACT_LONG_STRIDE] = "long_stride",
		[FACT_HOLDS_EVENT] = "holds_event",
	};

	return names[fact];
}

#endif
