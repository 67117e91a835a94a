/* The tables that tell the decoder where each command keeps its fields. */
#ifndef ABI_TABLES_H
#define ABI_TABLES_H

#include <rdma/ib_user_ioctl_verbs.h>

#include "abi/compat.h"
#include "abi/uverbs.h"

enum slot_kind {
	SLOT_END,
	SLOT_SCALAR, /* a size of 0 accepts 4 or 8 bytes */
	SLOT_ID,     /* a handle or descriptor, sent with no length */
	SLOT_NEW_ID, /* likewise, filled in by the kernel */
	SLOT_ENUM,
	SLOT_INPUT,  /* the size is a minimum */
	SLOT_OUTPUT, /* likewise */
};

struct uverbs_slot {
	uint16_t place; /* the attribute's id, or the offset in a write() command's struct */
	uint8_t field;
	uint8_t kind;
	uint16_t size;
	bool optional;
	uint16_t since;
};

#define SLOTS(...) ((const struct uverbs_slot[]){ __VA_ARGS__, {} })
#define REQUIRED(id, field, kind, size)                        \
	{                                                      \
		id, FIELD_##field, SLOT_##kind, size, false, 0 \
	}
#define OPTIONAL(id, field, kind, size)                       \
	{                                                     \
		id, FIELD_##field, SLOT_##kind, size, true, 0 \
	}
#define ADDED(since, id, field, kind, size)                       \
	{                                                         \
		id, FIELD_##field, SLOT_##kind, size, true, since \
	}

/* Attributes that a driver adds to a method of the core. */
struct uverbs_extension {
	uint16_t object;
	uint16_t method;
	const struct uverbs_slot *slots;
};

/* Where the driver's data in a request for a queue names memory that is to be pinned. */
struct queue_memory {
	enum {
		EXTENT_NONE,
		EXTENT_FIRST_BYTE, /* the kernel works the length out. This much is pinned in any
				      case. */
		EXTENT_RING,	   /* likewise, and even if the address is 0 */
		EXTENT_GIVEN,
	} extent;
	uint8_t address, length; /* offsets */
};

struct queue_layout {
	enum object_type type;
	struct queue_memory parts[MAX_PINS];
	unsigned int qp_type; /* or 0 for any */
	bool resized;	      /* it is of RESIZE_CQ, and names the new ring alone */
};

#define MEMORY_AT(type, address)                                  \
	{                                                         \
		EXTENT_FIRST_BYTE, offsetof(struct type, address) \
	}
#define RING_AT(type, address)                              \
	{                                                   \
		EXTENT_RING, offsetof(struct type, address) \
	}
#define SIZED_AT(type, address, length)                                                     \
	{                                                                                   \
		EXTENT_GIVEN, offsetof(struct type, address), offsetof(struct type, length) \
	}

/* Each ends with an empty row. */
extern const struct uverbs_command uverbs_methods[];
extern const struct uverbs_command uverbs_write_commands[];

#endif
