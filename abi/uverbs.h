/*
 * uverbs requests, decoded.
 *
 * One operation can reach the kernel in three ways: as an ioctl method with attributes, as a
 * write() of a command struct, or as that struct wrapped in the INVOKE_WRITE method. All three
 * decode to one struct uverbs_request, so the ledgers and the fake kernel handle each *verb* once.
 *
 * A *field* is one input or output of a verb. Scalar inputs are copied out at decoding. Larger
 * inputs and all outputs stay in the caller's memory, and are valid until its system call returns.
 */
#ifndef ABI_UVERBS_H
#define ABI_UVERBS_H

#include "abi/event.h"

enum verb {
	VERB_GET_CONTEXT,
	VERB_QUERY_CONTEXT,
	VERB_OPEN_EVENT_FILE,
	VERB_QUERY_DEVICE,
	VERB_QUERY_PORT,
	VERB_DESTROY,
	VERB_ALLOC_PD,
	VERB_QUERY_PD,
	VERB_REG_MR,
	VERB_REREG_MR,
	VERB_QUERY_MR,
	VERB_ADVISE_MR,
	VERB_ALLOC_MW,
	VERB_CREATE_CQ,
	VERB_CREATE_QP,
	VERB_MODIFY_QP,
	VERB_RING_DOORBELL,
	VERB_QUERY_GID,
	VERB_ALLOC_DM,
	VERB_QUERY_DM,
	VERB_EXPORT_DMABUF,
	VERB_ALLOC_DMAH,
	VERB_REG_UMEM,
	VERB_ALLOC_UAR,
	VERB_FIRMWARE_COMMAND,
	VERB_QUERY_QP,
	VERB_QUERY_GID_TABLE,
	VERB_QUERY_SPEED,
	VERB_CREATE_SRQ,
	VERB_CREATE_AH,
	VERB_OPEN_CHANNEL,
	VERB_ARM_CQ,
	VERB_SHARE_PAGE,
	VERB_RESIZE_CQ,
	VERB_MODIFY_CQ,
	VERB_POLL_CQ,
	VERB_POST_RECV,
	VERB_POST_SRQ_RECV,
	VERB_MODIFY_SRQ,
	VERB_QUERY_SRQ,
	VERB_OPEN_XRCD,
	VERB_OPEN_QP,
	VERB_ATTACH_MCAST,
	VERB_DETACH_MCAST,
	VERB_CREATE_WQ,
	VERB_MODIFY_WQ,
	VERB_CREATE_RWQ_TABLE,
	VERB_CREATE_FLOW,
	VERB_CREATE_COUNTERS,
	VERB_READ_COUNTERS,
	VERB_CREATE_DEVX,
	VERB_QUERY_DEVX,
	VERB_MODIFY_DEVX,
	VERB_QUERY_DEVX_ASYNC,
	VERB_OPEN_COMMAND_FILE,
	VERB_OPEN_DEVX_EVENTS,
	VERB_SUBSCRIBE,
	VERB_QUERY_EQN,
	VERB_QUERY_UAR,
	VERB_ALLOC_VAR,
	VERB_ALLOC_PACING,
	VERB_MAP_DM_OP,
	VERB_CREATE_MATCHER,
	VERB_CREATE_MATCHED_FLOW,
	VERB_CREATE_MODIFY_HEADER,
	VERB_CREATE_REFORMAT,
	VERB_CREATE_ANCHOR,
	VERB_QUERY_VPORT,
	VERB_QUERY_DIRECT_PATH,
	VERB_COUNT
};

enum field {
	/* Scalar inputs */
	FIELD_HANDLE,
	FIELD_PD,
	FIELD_DM,
	FIELD_DMAH,
	FIELD_SEND_CQ,
	FIELD_RECV_CQ,
	FIELD_ADDRESS,
	FIELD_FD,
	FIELD_OFFSET,
	FIELD_LENGTH,
	FIELD_IOVA,
	FIELD_ACCESS,
	FIELD_FLAGS,
	FIELD_DRIVER_FLAGS,
	FIELD_TYPE,
	FIELD_ALIGNMENT,
	FIELD_ADVICE,
	FIELD_ENTRIES,
	FIELD_VECTOR,
	FIELD_USER_HANDLE,
	FIELD_EVENT_FD,
	FIELD_PORT,
	FIELD_CPU,
	FIELD_HINT,
	FIELD_PAGE_SIZES,
	FIELD_SIGNAL_ALL,
	FIELD_UAR,
	FIELD_STATE,
	FIELD_PEER,
	FIELD_INDEX,
	FIELD_SRQ,
	FIELD_CHANNEL,
	FIELD_MAX_SGE,
	FIELD_LIMIT,
	FIELD_XRCD,
	FIELD_RWQ_TABLE,
	FIELD_MASK,
	FIELD_MAX_TAGS,
	FIELD_SOURCE_QPN,
	FIELD_LID,
	FIELD_MATCHER,
	FIELD_DESTINATION,
	FIELD_TAG,
	FIELD_PRIORITY,
	FIELD_TABLE_TYPE,
	/* Inputs that stay in the caller's memory */
	FIELD_BODY,
	FIELD_CAPACITY,
	FIELD_QUEUE_BUFFER,
	FIELD_RECEIVE_BUFFER,
	FIELD_SEND_BUFFER,
	FIELD_DOORBELL_BUFFER,
	FIELD_ACTIONS,
	FIELD_COUNTERS,
	FIELD_DRIVER_IN,
	/* Outputs */
	FIELD_NEW_HANDLE,
	FIELD_NEW_FD,
	FIELD_OUT_LKEY,
	FIELD_OUT_RKEY,
	FIELD_OUT_NUMBER,
	FIELD_OUT_LENGTH,
	FIELD_OUT_OFFSET,
	FIELD_OUT_FLAGS,
	FIELD_OUT_MAX_SGE,
	FIELD_OUT_REPLY_LENGTH,
	FIELD_OUT_BODY,
	FIELD_DRIVER_OUT,
	FIELD_COUNT
};

#define FIELD_SCALARS FIELD_BODY

typedef unsigned __int128 field_set;
static_assert(FIELD_COUNT <= 8 * sizeof(field_set), "a set of fields is a mask");

#define FIELD_BIT(field) ((field_set)1 << (field))

/* The lowest field of @set that is not below @from; FIELD_COUNT if there is none. */
static inline enum field field_from(field_set set, enum field from)
{
	set >>= from;
	if (!set)
		return FIELD_COUNT;
	return from + ((uint64_t)set ? __builtin_ctzll(set) : 64 + __builtin_ctzll(set >> 64));
}

#define for_each_field(field, set)                                          \
	for (enum field(field) = field_from(set, 0); (field) < FIELD_COUNT; \
	     (field) = field_from(set, (field) + 1))

/* The flags of VERB_REREG_MR, which the kernel's ABI headers leave out. */
enum {
	REREG_TRANSLATION = 1 << 0,
	REREG_PD = 1 << 1,
	REREG_ACCESS = 1 << 2,
};

/* Kernel releases are written as numbers: 612 is 6.12. */
#define RELEASE(major, minor) ((major)*100 + (minor))

enum transport {
	TRANSPORT_METHOD,
	TRANSPORT_WRITE,
	TRANSPORT_INVOKE_WRITE,
};

struct provider;
struct uverbs_request;
struct uverbs_slot;

struct uverbs_command {
	const char *name;
	enum verb verb;
	enum object_type type; /* what it makes or destroys */
	uint16_t since;	       /* the first release that has it */
	bool cannot_fail;      /* on a valid handle, in any kernel */
	uint16_t object;       /* methods only */
	uint32_t number;       /* the method or the write() command */
	uint16_t request_size; /* write() commands only */
	uint16_t reply_size;
	const struct uverbs_slot *slots;
	/* A write() command sends every member. This gives those that its other members leave out.
	 */
	field_set (*unused)(const struct uverbs_request *request);
};

struct uverbs_request {
	const struct uverbs_command *command; /* NULL if no table has it */
	enum transport transport;
	const struct provider *provider; /* by the driver's id, which write() does not carry */
	uint16_t object;		 /* as sent */
	uint32_t number;		 /* as sent */
	int error;			 /* what any kernel answers because of its form, or 0 */
	bool incomplete;		 /* it insists on an attribute that no table has */
	uint16_t since;			 /* the first release that accepts all that it insists on */
	field_set present;
	uint64_t value[FIELD_COUNT];
	uint16_t size[FIELD_COUNT];
	void *reply; /* a write() command's reply struct, until it is first written */
	uint16_t reply_size;
};

/* Attributes that are optional and newer than @release are left out, as that kernel would. */
void uverbs_decode_ioctl(struct uverbs_request *request, void *header, unsigned int release);
void uverbs_decode_write(struct uverbs_request *request, const void *data, size_t size,
			 const struct provider *provider);

/* By its transport, its provider and its numbers; NULL if no table has it. */
const struct uverbs_command *uverbs_command_of(const struct uverbs_request *request);

/* What a request that succeeded has done. */
void uverbs_event(const struct uverbs_request *request, struct event *event);

/* Adds the memory that a request for a queue, of the type of @event's object, names. */
void uverbs_queue_pins(const struct uverbs_request *request, struct event *event);

void uverbs_describe(const struct uverbs_request *request, char *text, size_t size);
const char *field_name(enum field field);

static inline bool request_has(const struct uverbs_request *request, enum field field)
{
	return request->present & FIELD_BIT(field);
}

/* A scalar input; 0 if absent. */
static inline uint64_t request_get(const struct uverbs_request *request, enum field field)
{
	return request_has(request, field) ? request->value[field] : 0;
}

static inline size_t request_size(const struct uverbs_request *request, enum field field)
{
	return request_has(request, field) ? request->size[field] : 0;
}

/* Copies a field that lies in the caller's memory, and zeroes what the caller did not send. */
void request_read(const struct uverbs_request *request, enum field field, void *to, size_t size);

/* Fills an output with as much as the caller has room for. An absent one is left alone. */
void request_write(struct uverbs_request *request, enum field field, const void *from, size_t size);
/* The same, but what follows the @size bytes is left as it was, as by a kernel that has no more. */
void request_write_part(struct uverbs_request *request, enum field field, const void *from,
			size_t size);
void request_put(struct uverbs_request *request, enum field field, uint64_t value);

#endif
