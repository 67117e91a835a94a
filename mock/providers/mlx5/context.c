/* mlx5: contexts and capabilities. */
#include "mock/providers/mlx5/devx.h"

#define MAX_STATIC_REGISTERS 512
#define LINK_LAYER_INFINIBAND 1

static void describe_context(const struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	const struct mlx5_file *context = mlx5_file(file);
	/* An older kernel fills only what it has. */
	size_t size =
		kernel_since(4, 19) ? sizeof(struct mlx5_ib_alloc_ucontext_resp) :
		kernel_since(4, 16) ? offsetof(struct mlx5_ib_alloc_ucontext_resp, dump_fill_mkey) :
				      offsetof(struct mlx5_ib_alloc_ucontext_resp, num_dyn_bfregs);
	struct mlx5_ib_alloc_ucontext_resp reply = {
		.qp_tab_size = 1 << 17,
		.bf_reg_size = device_setting(device, SETTING_BLUEFLAME) ? 512 : 0,
		.tot_bfregs = context->static_registers,
		.cache_line_size = 64 << device_setting(device, SETTING_CACHE_LINE),
		.max_sq_desc_sz = 1024,
		.max_rq_desc_sz = 512,
		.max_send_wqebb = MLX5_MAX_QUEUE_ENTRIES,
		.max_recv_wr = MLX5_MAX_QUEUE_ENTRIES,
		.max_srq_recv_wr = MLX5_MAX_QUEUE_ENTRIES,
		.num_ports = 1,
		.comp_mask = MLX5_IB_ALLOC_UCONTEXT_RESP_MASK_CORE_CLOCK_OFFSET,
		.response_length = MIN(size, request_size(request, FIELD_DRIVER_OUT)),
		.cqe_version = context->cqe_version,
		.cmds_supp_uhw =
			MLX5_USER_CMDS_SUPP_UHW_QUERY_DEVICE | MLX5_USER_CMDS_SUPP_UHW_CREATE_AH,
		.clock_info_versions = kernel_since(4, 16) ? BIT(MLX5_IB_CLOCK_INFO_V1) : 0,
		.log_uar_size = 12,
		.num_uars_per_page = 1,
		.num_dyn_bfregs =
			!context->dynamic_uars && kernel_since(4, 16) ? DYNAMIC_REGISTERS : 0,
	};

	if (kernel_since(6, 12))
		reply.comp_mask |= MLX5_IB_ALLOC_UCONTEXT_RESP_MASK_ECE |
				   MLX5_IB_ALLOC_UCONTEXT_RESP_MASK_SQD2RTS |
				   MLX5_IB_ALLOC_UCONTEXT_RESP_MASK_REAL_TIME_TS |
				   MLX5_IB_ALLOC_UCONTEXT_RESP_MASK_MKEY_UPDATE_TAG;
	if (device_setting(device, SETTING_NULL_MR) && kernel_since(4, 19)) {
		reply.comp_mask |= MLX5_IB_ALLOC_UCONTEXT_RESP_MASK_DUMP_FILL_MKEY;
		reply.dump_fill_mkey = MLX5_NULL_KEY;
	}
	request_write_part(request, FIELD_DRIVER_OUT, &reply, size);
}

static bool has_devx(const struct device *device)
{
	return device_setting(device, SETTING_DEVX) && kernel_since(4, 19);
}

/* mlx5_ib_alloc_ucontext() */
static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	size_t size = request_size(request, FIELD_DRIVER_IN);
	struct mlx5_ib_alloc_ucontext_req_v2 ucmd;
	struct mlx5_file *context;
	uint32_t registers;

	if (size != sizeof(struct mlx5_ib_alloc_ucontext_req) &&
	    size < offsetof(struct mlx5_ib_alloc_ucontext_req_v2, max_cqe_version))
		return -EINVAL;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.flags & ~MLX5_IB_ALLOC_UCTX_DEVX || ucmd.comp_mask || ucmd.reserved0 ||
	    ucmd.reserved1 || ucmd.reserved2)
		return -EOPNOTSUPP;
	registers = align_up(ucmd.total_num_bfregs, REGISTERS_PER_PAGE);
	if (ucmd.num_low_latency_bfregs > registers - 1 || (ucmd.flags && !has_devx(device)))
		return -EINVAL;

	context = POOL_NEW(struct mlx5_file);
	context->devx = ucmd.flags;
	context->dynamic_uars = kernel_since(5, 7) && ucmd.lib_caps & MLX5_LIB_CAP_DYN_UAR;
	context->cqe_version =
		MIN(device_setting(device, SETTING_CQE_VERSION), ucmd.max_cqe_version);
	if (!context->dynamic_uars) {
		if (!registers)
			return -EINVAL;
		if (registers > MAX_STATIC_REGISTERS)
			return -ENOMEM;
		context->static_registers = registers;
		context->has_medium_register = registers - ucmd.num_low_latency_bfregs > 1;
	}
	file->driver_data = context;
	describe_context(file, request);
	return 0;
}

static int requery_context(struct uverbs_file *file, struct uverbs_request *request)
{
	describe_context(file, request);
	return 0;
}

static unsigned int capable_access(const struct device *device)
{
	return device_setting(device, SETTING_ODP) == ODP_OFF ? 0 : IB_UVERBS_ACCESS_ON_DEMAND;
}

static bool has_verb(const struct device *device, enum verb verb)
{
	switch (verb) {
	case VERB_REG_UMEM:
	case VERB_FIRMWARE_COMMAND:
	case VERB_CREATE_DEVX ... VERB_ALLOC_PACING:
		return has_devx(device);
	case VERB_ALLOC_DMAH:
		return device_setting(device, SETTING_DMAH);
	default:
		return true;
	}
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	size_t size =
		kernel_since(6, 12) ? sizeof(struct mlx5_ib_query_device_resp) :
		kernel_since(4, 15) ? offsetof(struct mlx5_ib_query_device_resp, dci_streams_caps) :
				      offsetof(struct mlx5_ib_query_device_resp, striding_rq_caps);
	struct mlx5_ib_query_device_resp extra = {
		.response_length = MIN(size, request_size(request, FIELD_DRIVER_OUT)),
	};

	if (has_ethernet(device))
		extra.striding_rq_caps =
			(struct mlx5_ib_striding_rq_caps){ 6, 13, 9, 16, QP_TYPE(RAW_PACKET) };
	reply->base.vendor_id = 0x2c9;
	reply->base.vendor_part_id = 4129;
	reply->base.max_qp_wr = MLX5_MAX_QUEUE_ENTRIES;
	reply->base.max_sge = 30;
	reply->base.max_cqe = MLX5_MAX_CQ_ENTRIES - 1;
	reply->base.max_sge_rd = 30;
	reply->base.atomic_cap = 1;
	reply->base.fw_ver = 28ULL << 32 | 40 << 16 | 1000;
	reply->base.device_cap_flags = IB_UVERBS_DEVICE_MEM_WINDOW |
				       IB_UVERBS_DEVICE_MEM_WINDOW_TYPE_2B |
				       IB_UVERBS_DEVICE_MEM_MGT_EXTENSIONS;
	/* Bit 0 is explicit on-demand paging; bit 1, implicit. */
	reply->odp_caps.general_caps = (3 >> device_setting(device, SETTING_ODP));
	/* Sends, receives, writes, reads and atomics. */
	reply->odp_caps.per_transport_caps.rc_odp_caps = reply->odp_caps.general_caps ? 0x1f : 0;
	if (kernel_since(4, 17))
		reply->max_dm_size = device_setting(device, SETTING_DEVICE_MEMORY);
	if (kernel_since(7, 2) && configured(SETTING_CC_BOUNCE))
		reply->device_cap_flags_ex |= IB_UVERBS_DEVICE_CC_DMA_BOUNCE;
	request_write_part(request, FIELD_DRIVER_OUT, &extra, size);
}

static void describe_port(const struct device *device, struct ib_uverbs_query_port_resp *reply)
{
	if (has_ethernet(device))
		return;
	reply->link_layer = LINK_LAYER_INFINIBAND;
	reply->lid = device->lid;
	reply->sm_lid = 1;
}

static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	request_put(request, FIELD_DRIVER_OUT, pd->number);
}

static int query_pd(struct uverbs_file *file, struct uverbs_request *request)
{
	struct pd *pd;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_PD, &pd);

	if (!error)
		request_put(request, FIELD_OUT_NUMBER, pd->number);
	return error;
}

const struct driver driver_mlx5 = {
	.device_prefix = "mlx5_",
	.hardware = { { 0x15b3, 0x1021, 1, LINK_INFINIBAND } },
	.window_types = BIT(1) | BIT(2),
	.num_comp_vectors = 8,
	.device_data_size = sizeof(struct mlx5_device),
.port_speed = 25,
.removable = true,
	.get_context = open_context,
	.query_context = requery_context,
	.query_device = describe_device,
	.query_port = describe_port,
	.alloc_pd = describe_pd,
	.mmap = fake_mlx5_mmap,
	.capable_access = capable_access,
	.has_verb = has_verb,
	.reg_user_mr = fake_mlx5_reg_user_mr,
	.reg_dmabuf_mr = fake_mlx5_reg_dmabuf_mr,
	.reg_dm_mr = fake_mlx5_reg_dm_mr,
	.rereg_mr = fake_mlx5_rereg_mr,
	.after_failure = fake_mlx5_after_failure,
	.raise_event = fake_mlx5_raise_event,
	.advise_mr = fake_mlx5_advise_mr,
	.create_cq = fake_mlx5_create_cq,
	.create_qp = fake_mlx5_create_qp,
	.create_srq = fake_mlx5_create_srq,
	.resize_cq = fake_mlx5_resize_cq,
	.modify_qp = fake_mlx5_modify_qp,
	.modified_qp = fake_mlx5_modified_qp,
	.create_wq = fake_mlx5_create_wq,
	.create_flow = fake_mlx5_create_flow,
	.create_ah = fake_mlx5_create_ah,
	.alloc_dm = fake_mlx5_alloc_dm,
	.alloc_dmah = fake_mlx5_alloc_dmah,
	.pins_own_queues = true,
	.queues = &mlx5_queues,
	.methods = {
		[VERB_QUERY_PD] = query_pd,
		[VERB_QUERY_DM] = fake_mlx5_query_dm,
		[VERB_REG_UMEM] = fake_mlx5_reg_umem,
		[VERB_ALLOC_UAR] = fake_mlx5_alloc_uar,
		[VERB_FIRMWARE_COMMAND] = fake_mlx5_general_command,
		[VERB_CREATE_DEVX] = fake_mlx5_create_object,
		[VERB_QUERY_DEVX] = fake_mlx5_use_object,
		[VERB_MODIFY_DEVX] = fake_mlx5_use_object,
		[VERB_QUERY_DEVX_ASYNC] = fake_mlx5_query_async,
		[VERB_OPEN_COMMAND_FILE] = fake_mlx5_open_command_file,
		[VERB_OPEN_DEVX_EVENTS] = fake_mlx5_open_event_file,
		[VERB_SUBSCRIBE] = fake_mlx5_subscribe,
		[VERB_QUERY_EQN] = fake_mlx5_query_eqn,
		[VERB_QUERY_UAR] = fake_mlx5_query_uar,
		[VERB_ALLOC_VAR] = fake_mlx5_alloc_var,
		[VERB_ALLOC_PACING] = fake_mlx5_alloc_pacing,
		[VERB_MAP_DM_OP] = fake_mlx5_map_dm_op,
		[VERB_CREATE_MATCHER] = fake_mlx5_create_matcher,
		[VERB_CREATE_MATCHED_FLOW] = fake_mlx5_create_matched_flow,
		[VERB_CREATE_MODIFY_HEADER] = fake_mlx5_create_modify_header,
		[VERB_CREATE_REFORMAT] = fake_mlx5_create_reformat,
		[VERB_CREATE_ANCHOR] = fake_mlx5_create_anchor,
		[VERB_QUERY_VPORT] = fake_mlx5_query_vport,
		[VERB_QUERY_DIRECT_PATH] = fake_mlx5_query_direct_path,
	},
};
