/* The tables that tell the decoder where each command keeps its fields. Private to abi/. */
#ifndef ABI_TABLES_H
#define ABI_TABLES_H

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

/* Every table ends with an empty row. */
struct uverbs_driver {
	uint32_t id;
	const struct uverbs_command *methods;
	const struct uverbs_extension *extensions;
	/* As uverbs_queue_pins(), where the table in queues.c cannot say it. */
	void (*queue_pins)(const struct uverbs_request *request, struct event *event);
};

extern const struct uverbs_command uverbs_methods[];
extern const struct uverbs_command uverbs_write_commands[];
extern const struct uverbs_driver uverbs_mlx5, uverbs_bnxt_re;

/* NULL for a driver that adds nothing to the core. */
const struct uverbs_driver *uverbs_driver(uint32_t id);

#endif
