/* mlx5: firmware commands that concern no object, and what all commands share. */
#include "mock/providers/mlx5/devx.h"

#define ANSWER_BODY 0x80

/* The pages of capabilities */
enum {
	PAGE_GENERAL = 0x00,
	PAGE_QOS = 0x0c,
	PAGE_GENERAL_2 = 0x20,
};

/* The firmware has no crypto, no signature offload and no software steering. */
static const struct capability {
	uint16_t page, offset, width;
	uint64_t value;
} capabilities[] = {
	{ PAGE_GENERAL, 0x20, 1, 1 },		   /* hca_cap_2 */
	{ PAGE_GENERAL, 0x6b, 5, LOG_MAX_MEMCPY }, /* log_dma_mmo_max_size */
	{ PAGE_GENERAL, 0x122, 1, 1 },		   /* qpc_extension */
	{ PAGE_GENERAL, 0x151, 1, 1 },		   /* rts2rts_qp_udp_sport */
	{ PAGE_GENERAL, 0x152, 1, 1 },		   /* rts2rts_lag_tx_port_affinity */
	{ PAGE_GENERAL, 0x21b, 1, 1 },		   /* qos */
	{ PAGE_GENERAL, 0x278, 1, 1 },		   /* lag_tx_port_affinity */
	{ PAGE_GENERAL, 0x27c, 4, 2 },		   /* num_lag_ports */
	{ PAGE_GENERAL, 0x400, 64, BIT(GENERAL_SCHEDULING_ELEMENT) | BIT(GENERAL_RESERVED_QPN) },
	{ PAGE_GENERAL, 0x748, 1, 1 },		  /* dma_mmo_qp */
	{ PAGE_QOS, 0x8, 3, 7 },		  /* scheduling of SQs, by share and by rate */
	{ PAGE_QOS, 0x21, 1, 1 },		  /* and of QPs */
	{ PAGE_QOS, 0x100, 16, BIT(0) | BIT(4) }, /* arbiters and queue groups */
	{ PAGE_QOS, 0x110, 16, BIT(0) },	  /* deficit-weighted round robin */
	{ PAGE_GENERAL_2, 0x93, 5, LOG_RESERVED_QPNS },
};

/* devx_get_uid() */
int mlx5_take_command(const struct uverbs_file *file, const struct uverbs_request *request,
		      struct mailbox *in)
{
	request_read(request, FIELD_BODY, in, sizeof(*in));
	return mlx5_file(file)->devx ? (int)get_bits(in->bytes, 0, 16) : -EINVAL;
}

/* Until 5.18 the driver turned the status into an errno, and kept the answer to itself. */
int mlx5_refuse_command(struct uverbs_request *request, enum firmware_status status)
{
	if (!kernel_since(5, 18))
		return -EINVAL;
	request_write(request, FIELD_OUT_BODY, &(uint8_t){ status }, 1);
	return -EREMOTEIO;
}

static uint32_t id_of(const struct uobject *object)
{
	if (object->type == OBJECT_PD)
		return ((const struct pd *)object)->number;
	if (object->type == OBJECT_UMEM)
		return ((const struct mlx5_umem *)object)->id;
	return ((const struct devx_object *)object)->id;
}

void *mlx5_find_by_id(const struct uverbs_file *file, enum object_type type, uint32_t id)
{
	for (size_t handle = 0; handle < file->capacity; handle++) {
		struct uobject *object = file->handles[handle];

		if (object && object->type == type && id_of(object) == id)
			return object;
	}
	return NULL;
}

static void describe_capabilities(unsigned int page, struct mailbox *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
		if (capabilities[i].page == page)
			put_bits(out->bytes, ANSWER_BODY + capabilities[i].offset,
				 capabilities[i].width, capabilities[i].value);
}

int fake_mlx5_general_command(struct uverbs_file *file, struct uverbs_request *request)
{
	struct mailbox in, out = {};
	int opcode = mlx5_take_command(file, request, &in);

	if (opcode < 0)
		return opcode;
	if (opcode == COMMAND_QUERY_HCA_CAP) {
		describe_capabilities(get_bits(in.bytes, 0x30, 15), &out);
	} else if (opcode == COMMAND_QUERY_LAG) {
		/* Both ports are up, so neither's traffic is sent by the other. */
		put_bits(out.bytes, 0x74, 4, 2);
		put_bits(out.bytes, 0x7c, 4, 1);
	} else {
		return unmodelled(-EINVAL, "mlx5 firmware command %#x", opcode);
	}
	request_write(request, FIELD_OUT_BODY, &out, sizeof(out));
	return 0;
}
