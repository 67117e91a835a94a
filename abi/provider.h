/*
 * A provider's *descriptor*: all that the harness knows of one provider of rdma-core, and of the
 * kernel driver under it. It says what a caller may count on, and holds for any backend. How the
 * fake kernel behaves for it is its *model*, in mock/providers/.
 */
#ifndef ABI_PROVIDER_H
#define ABI_PROVIDER_H

#include <rdma/ib_user_verbs.h>

#include "abi/providers/list.h"
#include "abi/tables.h"

#define PROVIDER_ID(name) PROVIDER_##name,
enum provider_id {
	FOR_EACH_PROVIDER(PROVIDER_ID) PROVIDER_COUNT
};
static_assert(PROVIDER_COUNT < 63,
	      "a set of providers, with the unknown one, is a mask of 64 bits");

enum capability_bit {
	/* Calls that it has */
	CAP_BIT_RC, /* RC QPs that ibv_modify_qp() alone can connect */
	CAP_BIT_CQ_EX,
	CAP_BIT_QP_EX,
	CAP_BIT_DMABUF,
	CAP_BIT_REREG,
	CAP_BIT_IMPLICIT_ODP,
	CAP_BIT_ADVISE,
	CAP_BIT_NULL_MR,
	CAP_BIT_DMAH,
	CAP_BIT_WINDOWS,
	CAP_BIT_TYPE_1_BINDS,
	CAP_BIT_WR_BINDS, /* and the other ibv_wr_*() calls of an RC QP */
	CAP_BIT_DM,
	CAP_BIT_MAPPED_DM, /* device memory that can be copied and exported */
	CAP_BIT_THREAD_DOMAINS,
	CAP_BIT_PARENT_DOMAINS,
	CAP_BIT_DOMAIN_ALLOCATORS, /* a parent domain's allocators and shared memory */
	CAP_BIT_IMPORT,
	CAP_BIT_MULTICAST,
	CAP_BIT_AH,
	CAP_BIT_SRQ,
	CAP_BIT_SRQ_EX,
	CAP_BIT_SRQ_RESIZE,
	CAP_BIT_XRC,
	CAP_BIT_RESIZE_CQ,
	CAP_BIT_MODIFY_CQ,
	CAP_BIT_WQ, /* and indirection tables, and the QPs that spread packets over one */
	CAP_BIT_FLOWS,
	CAP_BIT_COUNTERS,

	/* How it behaves */
	CAP_BIT_COUNTS_DOMAINS, /* it refuses to destroy a domain that is in use */
	CAP_BIT_STRICT, /* it refuses bad arguments even where no man page says that it must */
	CAP_BIT_READS_RESERVED,	  /* the driver looks at every byte of its own data */
	CAP_BIT_QUERIES_FIRMWARE, /* so its ibv_query_device() can fail */
	CAP_BIT_OLDER_IS_IWARP,	  /* its older generations of hardware are */
	CAP_BIT_OWN_WC_WITH_INV,  /* it reports an invalidation by another bit than IBV_WC_WITH_INV
				   */
	CAP_BIT_NEEDS_NETLINK,	  /* it is found by its driver's id, which sysfs does not tell */
	CAP_BIT_NO_OPEN_QP,	  /* it has XRC, but no ibv_open_qp() */
	CAP_BIT_CLEANS_CQ,     /* no completion is reported for a QP that was reset or destroyed */
	CAP_BIT_LOCKLESS_POLL, /* ibv_start_poll() takes no lock on a single-threaded CQ */
	CAP_BIT_IGNORES_RESET, /* a move to RESET succeeds, and leaves the QP and its work alone */
	CAP_BIT_POSTS_IN_KERNEL, /* which checks a send's keys and address handle at once */
	CAP_BIT_NO_SRQ_QUERY,
	CAP_BIT_ERROR_HOLDS_CQ,	  /* a failed QP stops each of two CQs until the other is polled */
	CAP_BIT_STALE_FAILS_POLL, /* once for each entry of a QP that was reset or destroyed */
	CAP_BIT_DESTROY_FLUSHES,  /* the library completes a QP's work into its CQs when it is
				     destroyed */

	/* What is tested with it */
	CAP_BIT_DATA_PATH,   /* the fake device reads its work queues, and does the work */
	CAP_BIT_COMPLETIONS, /* it does the work that it is told of; see seam/work.h */
	CAP_BIT_UNPLUG,
	CAP_BIT_PYVERBS,

	CAP_BIT_COUNT
};
static_assert(CAP_BIT_COUNT <= 64, "a set of capabilities is a mask of 64 bits");

#define CAP(name) BIT(CAP_BIT_##name)
#define TYPE(name) (1U << OBJECT_##name)
#define OPCODE(name) (1U << IB_UVERBS_WR_##name)
#define QP_TYPE(name) (1U << IB_UVERBS_QPT_##name)

/* A queue within these must be made. Past them, a refusal is no finding. */
struct sure_limits {
	uint32_t cqe, max_wr, max_sge, max_inline;
	uint32_t qp_types; /* QP_TYPE() of each */
	bool empty_queues; /* with no entries, or no SGEs */
	uint32_t opcodes;  /* OPCODE() of each that it posts, besides SEND */
};

#define RC_OPCODES                                                                  \
	(OPCODE(SEND_WITH_IMM) | OPCODE(RDMA_WRITE) | OPCODE(RDMA_WRITE_WITH_IMM) | \
	 OPCODE(RDMA_READ) | OPCODE(ATOMIC_CMP_AND_SWP) | OPCODE(ATOMIC_FETCH_AND_ADD))

/* What all hardware takes, for QPs of @type. */
#define MODEST_LIMITS(type)                    \
	{                                      \
		1023, 256, 1, 0, QP_TYPE(type) \
	}
#define WIDE_LIMITS                                                                             \
	{                                                                                       \
		32767, 1024, 16, 256, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD), true, RC_OPCODES \
	}

struct provider {
	enum provider_id id;
	const char *name;    /* of its folder in rdma-core */
	const char *library; /* if it has direct verbs, and so is not NAME-rdmav*.so */
	uint32_t driver_id;  /* RDMA_DRIVER_* */

	/* How sysfs shows a real one: by the start of its parent's driver's name, or else thus. */
	const char *parent_drivers[3];
	const char *node_desc; /* of a software device. The guest can have each such. */

	/* Patterns of the files in its folder that are left out on purpose, and count in no
	 * coverage. */
	const char *left_out[2];

	uint64_t capabilities;
	uint64_t settings;	    /* SETTING() of each that only some providers heed */
	unsigned int oldest_kernel; /* in which it is modelled, as RELEASE() writes it */
	struct sure_limits sure;
	/* TYPE() of each object whose destroy succeeds, whatever the firmware says */
	uint32_t unfailing_destroys;

	/* What its driver adds to the ABI. Each table ends with an empty row. */
	const struct uverbs_command *methods;
	const struct uverbs_extension *extensions;
	const struct queue_layout *queues; /* the first row that fits counts */
	/* As uverbs_queue_pins(), where no row can say it. */
	void (*queue_pins)(const struct uverbs_request *request, struct event *event);
};
static_assert(OBJECT_TYPE_COUNT <= 32, "unfailing_destroys is a mask of 32 bits");

/* Starts a descriptor. */
#define PROVIDER(identifier) .id = PROVIDER_##identifier, .name = #identifier

#define DECLARE_PROVIDER(name) extern const struct provider provider_##name;
FOR_EACH_PROVIDER(DECLARE_PROVIDER)

/* The last, at PROVIDER_COUNT, stands for a real device that has no descriptor. */
extern const struct provider *const providers[PROVIDER_COUNT + 1];

/* These two give that last one if there is none. Names are matched without regard to case. */
const struct provider *provider_named(const char *name);
const struct provider *provider_of_driver(uint32_t driver_id);

/* Whether a shared object, by its file's name, is libibverbs, a provider or a part of libdrm. */
bool is_library_under_test(const char *file);

static inline bool provider_has(const struct provider *provider, uint64_t capabilities)
{
	return !(capabilities & ~provider->capabilities);
}

#endif
