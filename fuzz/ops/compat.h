/*
 * The libraries' headers, and every difference between their versions.
 *
 * The build defines HAVE_name for each call or constant that an #if here asks after.
 * For one that they lack, this header declares a stand-in that is never called, so that the ops
 * compile unchanged, and IF_HAVE() leaves the op with nothing to run.
 */
#ifndef FUZZ_OPS_COMPAT_H
#define FUZZ_OPS_COMPAT_H

#include <infiniband/mlx5dv.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_verbs.h>

#include "fuzz/helpers/compat.h"
#include "fuzz/ops/fill.h"
#include "library_features.h"

#define IF_HAVE(call, function) (HAVE_##call ? (function) : NULL)
#define MISSING(type, ...) ((void)sizeof((const void *[]){ __VA_ARGS__ }), (type)0)

/* Bits that are only ever passed on, so an older library may refuse them. */
enum {
	PARENT_DOMAIN_CC_UNPROTECTED = 1 << 2,
	REG_MR_IOVA = 1 << 0,
	REG_MR_ADDR = 1 << 1,
	REG_MR_FD = 1 << 2,
	REG_MR_FD_OFFSET = 1 << 3,
	REG_MR_DMAH = 1 << 4,
	REG_MR_BUF = 1 << 5,
	DMAH_CPU_ID = 1 << 0,
	DMAH_PH = 1 << 1,
	DMAH_TPH_MEM_TYPE = 1 << 2,
};

#if HAVE_EFADV_CQ_INIT_FLAGS_EXT_MEM_DMABUF
#include <infiniband/efadv.h>
#else
struct efadv_cq_init_attr {
	uint64_t wc_flags, flags;
	struct {
		uint8_t *buffer;
		uint64_t length, offset;
		int32_t fd;
	} ext_mem_dmabuf;
};
#define EFADV_CQ_INIT_FLAGS_EXT_MEM_DMABUF 1
#define efadv_create_cq(context, attributes, own, size) \
	MISSING(struct ibv_cq_ex *, context, attributes, own)
#endif

#if HAVE_hnsdv_create_qp
#include <infiniband/hnsdv.h>
#else
struct hnsdv_qp_init_attr {
	uint64_t comp_mask;
	uint8_t congest_type;
};
struct hnsdv_context {
	uint64_t comp_mask;
};
#define hnsdv_create_qp(context, attributes, own) MISSING(struct ibv_qp *, context, attributes, own)
#define hnsdv_query_device(context, attributes) MISSING(int, context, attributes)
#define hnsdv_is_supported(device) MISSING(bool, device)
#endif

#if HAVE_ionic_dv_pd_set_udma_mask
#include <infiniband/ionic_dv.h>
#else
#define ionic_dv_ctx_get_udma_count(context) MISSING(uint8_t, context)
#define ionic_dv_ctx_get_udma_mask(context) MISSING(uint8_t, context)
#define ionic_dv_pd_get_udma_mask(pd) MISSING(uint8_t, pd)
#define ionic_dv_pd_set_udma_mask(pd, mask) MISSING(int, pd)
#define ionic_dv_pd_set_sqcmb(pd, ...) MISSING(int, pd)
#define ionic_dv_pd_set_rqcmb(pd, ...) MISSING(int, pd)
#endif

/* The newest of efa's calls. An older header has only some of the others, so they go together. */
#if !HAVE_efadv_get_max_rq_depth
struct efadv_stand_in {
	uint64_t comp_mask, wc_flags, wr_flags, flags, sl, num_entries;
	uint32_t max_sq_wr, max_send_sge, max_recv_sge, max_inline_data;
};
#define efadv_device_attr efadv_stand_in
#define efadv_ah_attr efadv_stand_in
#define efadv_mr_attr efadv_stand_in
#define efadv_cq_attr efadv_stand_in
#define efadv_wq_attr efadv_stand_in
#define efadv_qp_init_attr efadv_stand_in
#define efadv_sq_depth_attr efadv_stand_in
#define efadv_rq_depth_attr efadv_stand_in
#define efadv_query_device(context, attr, size) MISSING(int, context, attr)
#define efadv_query_ah(ah, attr, size) MISSING(int, ah, attr)
#define efadv_query_mr(mr, attr, size) MISSING(int, mr, attr)
#define efadv_query_cq(cq, attr, size) MISSING(int, cq, attr)
#define efadv_query_qp_wqs(qp, sq, rq, size) MISSING(int, qp, sq, rq)
#define efadv_get_max_sq_depth(context, attr, size) MISSING(int, context, attr)
#define efadv_get_max_rq_depth(context, attr, size) MISSING(int, context, attr)
#define efadv_create_driver_qp(pd, attr, type) MISSING(struct ibv_qp *, pd, attr)
#define efadv_create_qp_ex(context, attr, own, size) MISSING(struct ibv_qp *, context, attr, own)
#endif

#if HAVE_manadv_set_context_attr
#include <infiniband/manadv.h>
#else
struct manadv_stand_in {
	uint32_t count, sq_count;
};
#define manadv_qp manadv_stand_in
#define manadv_cq manadv_stand_in
#define manadv_rwq manadv_stand_in
struct manadv_obj {
	struct {
		void *in, *out;
	} qp, cq, rwq;
};
#define manadv_init_obj(objects, types) MISSING(int, objects)
#define manadv_ctx_allocators mlx5dv_ctx_allocators
#define manadv_set_context_attr(context, type, value) MISSING(int, context, value)
#endif

#if !HAVE_manadv_alloc_pd
#define manadv_alloc_pd(context, flags) MISSING(struct ibv_pd *, context)
#endif

#if HAVE_mlx4dv_set_context_attr
#include <infiniband/mlx4dv.h>
#else
#define mlx4dv_ctx_allocators mlx5dv_ctx_allocators
#define mlx4dv_set_context_attr(context, type, value) MISSING(int, context, value)
enum {
	MLX4DV_OBJ_QP = 1 << 0,
	MLX4DV_OBJ_CQ = 1 << 1,
	MLX4DV_OBJ_SRQ = 1 << 2,
	MLX4DV_OBJ_RWQ = 1 << 3,
	MLX4DV_QP_MASK_UAR_MMAP_OFFSET = 1,
	MLX4DV_CQ_MASK_UAR = 1,
	MLX4DV_QP_INIT_ATTR_MASK_INL_RECV = 1,
};
/* One struct stands in for those of all the queues. */
struct mlx4dv_qp {
	uint64_t comp_mask, inl_recv_sz, cqe_cnt, cqe_size;
	struct {
		uint64_t wqe_cnt, wqe_shift, offset, length;
	} sq, rq, buf;
};
struct mlx4dv_obj {
	struct {
		void *in, *out;
	} qp, cq, srq, rwq;
};
#define mlx4dv_cq mlx4dv_qp
#define mlx4dv_srq mlx4dv_qp
#define mlx4dv_rwq mlx4dv_qp
#define mlx4dv_context mlx4dv_qp
#define mlx4dv_qp_init_attr mlx4dv_qp
#define mlx4dv_query_device(context, attributes) MISSING(int, context, attributes)
#define mlx4dv_create_qp(context, attributes, own) \
	MISSING(struct ibv_qp *, context, attributes, own)
#define mlx4dv_init_obj(obj, types) MISSING(int, obj)
#endif

#if !HAVE_rdma_resolve_addrinfo
#define rdma_resolve_addrinfo(id, node, service, hints) MISSING(int, id, node, service, hints)
#define rdma_query_addrinfo(id, info) MISSING(int, id, info)
#endif

#if !HAVE_rdma_write_cm_event
#define rdma_write_cm_event(id, ...) MISSING(int, id)
#endif

/* It is part of the source tree, and of no installed library. */
#if HAVE_dmabuf_alloc
#include <dmabuf_alloc.h>
#else
#define dmabuf_alloc(size, gpu, gtt) MISSING(void *, NULL)
#define dmabuf_free(allocation) MISSING(void, allocation)
#define dmabuf_get_fd(allocation) MISSING(int, allocation)
#define dmabuf_get_drm_fd(allocation) MISSING(int, allocation)
#define dmabuf_get_offset(allocation) MISSING(uint64_t, allocation)
#endif

#if !HAVE_ibv_alloc_dmah
struct ibv_dmah {
	struct ibv_context *context;
};
struct ibv_dmah_init_attr {
	uint32_t comp_mask, cpu_id;
	uint8_t ph, tph_mem_type;
};
#define ibv_alloc_dmah(context, attributes) MISSING(struct ibv_dmah *, context, attributes)
#define ibv_dealloc_dmah(dmah) MISSING(int, dmah)
#endif

#if !HAVE_ibv_reg_mr_ex
struct ibv_mr_init_attr {
	uint64_t length, access, comp_mask, iova, fd, fd_offset;
	void *addr, *dmah;
};
#define ibv_reg_mr_ex(pd, attributes) MISSING(struct ibv_mr *, pd, attributes)
#endif

#if HAVE_ibv_alloc_buf
#define SET_MR_BUF(attributes, handle) ((attributes)->buf = (handle))
#else
#define SET_MR_BUF(attributes, handle) MISSING(void, handle)
#define ibv_alloc_buf(pd, size, handle) MISSING(void *, pd, handle)
#define ibv_free_buf(handle) MISSING(void, handle)
#define ibv_reg_buf_mr(pd, handle, address, length, access) MISSING(struct ibv_mr *, pd, handle)
struct ibv_buf;
#endif

#if !HAVE_ibv_export_buf_dmabuf_fd
#define ibv_export_buf_dmabuf_fd(handle) MISSING(int, handle)
#endif

#if !HAVE_ibv_dm_export_dmabuf_fd
#define ibv_dm_export_dmabuf_fd(dm) MISSING(int, dm)
#endif

#if !HAVE_mlx5dv_reg_dmabuf_mr
#define mlx5dv_reg_dmabuf_mr(pd, ...) MISSING(struct ibv_mr *, pd)
#endif

#if !HAVE_mlx5dv_devx_umem_import
struct mlx5dv_export_sizes {
	uint32_t var_attrs_size, devx_umem_attrs_size, devx_obj_attrs_size;
};
#define mlx5dv_get_export_sizes(sizes) MISSING(void, sizes)
#define mlx5dv_devx_umem_export(umem, data) MISSING(int, umem, data)
#define mlx5dv_devx_umem_import(context, data) MISSING(struct mlx5dv_devx_umem *, context, data)
#define mlx5dv_devx_umem_unimport(umem) MISSING(void, umem)
#endif

#if !HAVE_mlx5dv_devx_obj_import
#define mlx5dv_devx_obj_export(obj, data) MISSING(int, obj, data)
#define mlx5dv_devx_obj_import(context, data) MISSING(struct mlx5dv_devx_obj *, context, data)
#define mlx5dv_devx_obj_unimport(obj) MISSING(void, obj)
#endif

#if !HAVE_mlx5dv_var_import
#define mlx5dv_var_export(var, data) MISSING(int, var, data)
#define mlx5dv_var_import(context, data) MISSING(struct mlx5dv_var *, context, data)
#define mlx5dv_var_unimport(var) MISSING(void, var)
#endif

#if !HAVE_mlx5dv_devx_uar_export_dmabuf_fd
#define mlx5dv_devx_uar_export_dmabuf_fd(uar) MISSING(int, uar)
#endif

#if !HAVE_mlx5dv_get_data_direct_sysfs_path
#define mlx5dv_get_data_direct_sysfs_path(context, path, size) MISSING(int, context, path)
#endif

#endif
