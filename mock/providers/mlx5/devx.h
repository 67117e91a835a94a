/*
 * mlx5: the firmware's interface, which DEVX lays open.
 *
 * A *command* and its answer are big-endian, and start with an opcode and a status. Their fields
 * are given here as the device's manual gives them, by an offset and a width in bits.
 */
#ifndef MOCK_PROVIDERS_MLX5_DEVX_H
#define MOCK_PROVIDERS_MLX5_DEVX_H

#include "mock/providers/mlx5/mlx5.h"

enum {
	COMMAND_QUERY_HCA_CAP = 0x100,
	COMMAND_CREATE_MKEY = 0x200,
	COMMAND_QUERY_MKEY = 0x201,
	COMMAND_CREATE_CQ = 0x400,
	COMMAND_QUERY_CQ = 0x402,
	COMMAND_MODIFY_CQ = 0x403,
	COMMAND_RTS2RTS_QP = 0x505,
	COMMAND_QUERY_QP = 0x50b,
	COMMAND_INIT2INIT_QP = 0x50e,
	COMMAND_ALLOC_TRANSPORT_DOMAIN = 0x816,
	COMMAND_QUERY_LAG = 0x842,
	COMMAND_MODIFY_SQ = 0x905,
	COMMAND_MODIFY_RQ = 0x909,
	COMMAND_QUERY_RQ = 0x90b,
	COMMAND_MODIFY_RMP = 0x90d,
	COMMAND_QUERY_RMP = 0x90f,
	COMMAND_MODIFY_TIS = 0x913,
	COMMAND_QUERY_TIS = 0x915,
	COMMAND_MODIFY_RQT = 0x917,
	COMMAND_QUERY_RQT = 0x919,
	COMMAND_CREATE_FLOW_TABLE = 0x930,
	COMMAND_QUERY_FLOW_TABLE = 0x932,
	COMMAND_ALLOC_FLOW_COUNTER = 0x939,
	COMMAND_QUERY_FLOW_COUNTER = 0x93b,
	COMMAND_MODIFY_FLOW_TABLE = 0x93c,
	COMMAND_CREATE_GENERAL_OBJECT = 0xa00,
	COMMAND_MODIFY_GENERAL_OBJECT = 0xa01,
	COMMAND_QUERY_GENERAL_OBJECT = 0xa02,
};

enum firmware_status {
	STATUS_BAD_PARAMETER = 0x03,
	STATUS_BAD_RESOURCE = 0x05,
	STATUS_BAD_QP_STATE = 0x10,
};

/* The types of general objects */
#define GENERAL_SCHEDULING_ELEMENT 0x26
#define GENERAL_RESERVED_QPN 0x2c

#define LOG_RESERVED_QPNS 1 /* in each such object */
#define LOG_MAX_MEMCPY 21

/* As much of a command, or of an answer, as any model here looks at. */
struct mailbox {
	uint8_t bytes[272];
};

struct devx_object {
	struct key_holder holder; /* only an mkey has a key */
	uint16_t opcode;	  /* that made it */
	uint32_t id;
};

static inline uint64_t get_bits(const uint8_t *bytes, unsigned int offset, unsigned int width)
{
	uint64_t value = 0;

	for (unsigned int bit = offset; bit < offset + width; bit++)
		value = value << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
	return value;
}

/* The field must be zero so far. */
static inline void put_bits(uint8_t *bytes, unsigned int offset, unsigned int width, uint64_t value)
{
	for (unsigned int bit = offset + width; bit-- > offset; value >>= 1)
		bytes[bit / 8] |= (value & 1) << (7 - bit % 8);
}

/* firmware.c */
/* Returns the opcode, or a negative errno. */
int mlx5_take_command(const struct uverbs_file *file, const struct uverbs_request *request,
		      struct mailbox *in);
/* Answers with @status, and returns the errno. */
int mlx5_refuse_command(struct uverbs_request *request, enum firmware_status status);
/* The PD, UMEM or DEVX object that the firmware knows by @id; NULL if @file has none. */
void *mlx5_find_by_id(const struct uverbs_file *file, enum object_type type, uint32_t id);
verb_handler fake_mlx5_general_command;

/* devx.c */
/* Performs a query or a change of the request's object. */
int mlx5_object_command(struct uverbs_file *file, struct uverbs_request *request,
			struct mailbox *out);
verb_handler fake_mlx5_create_object, fake_mlx5_use_object;

/* devx_events.c */
void fake_mlx5_raise_event(struct device *device, const struct uobject *object);
verb_handler fake_mlx5_open_command_file, fake_mlx5_query_async, fake_mlx5_open_event_file,
	fake_mlx5_subscribe;

/* mkey.c */
int mlx5_create_mkey(struct uverbs_file *file, struct uverbs_request *request,
		     const struct mailbox *in);

/* resources.c */
verb_handler fake_mlx5_alloc_var, fake_mlx5_alloc_pacing, fake_mlx5_map_dm_op, fake_mlx5_query_eqn,
	fake_mlx5_query_uar, fake_mlx5_query_vport, fake_mlx5_query_direct_path;

/* steering.c */
verb_handler fake_mlx5_create_matcher, fake_mlx5_create_matched_flow,
	fake_mlx5_create_modify_header, fake_mlx5_create_reformat, fake_mlx5_create_anchor;

#endif
