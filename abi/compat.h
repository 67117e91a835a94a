/*
 * The kernel's ABI comes from rdma-core's own kernel-headers/. This header stands in for what an
 * older tree lacks, or the host's headers in a build against installed libraries.
 *
 * The build defines HAVE_name, for each such name below, by looking for it in those headers.
 */
#ifndef ABI_COMPAT_H
#define ABI_COMPAT_H

#include <linux/types.h>

#include "kernel_features.h"

#if !HAVE_IB_UVERBS_ACCESS_FLUSH_GLOBAL
#define IB_UVERBS_ACCESS_FLUSH_GLOBAL (1 << 8)
#define IB_UVERBS_ACCESS_FLUSH_PERSISTENT (1 << 9)
#endif

#if !HAVE_IB_UVERBS_DEVICE_CC_DMA_BOUNCE
#define IB_UVERBS_DEVICE_CC_DMA_BOUNCE (1ULL << 41)
#endif

#if !HAVE_UVERBS_OBJECT_DMAH
#define UVERBS_OBJECT_DMAH 17
#define UVERBS_METHOD_REG_MR 5
#endif

#if !HAVE_UVERBS_OBJECT_DMABUF
#define UVERBS_OBJECT_DMABUF 18
#endif

#if !HAVE_UVERBS_METHOD_QUERY_PORT_SPEED
#define UVERBS_METHOD_QUERY_PORT_SPEED 7
#endif

#if !HAVE_UVERBS_ATTR_CREATE_CQ_BUFFER_LENGTH
#define UVERBS_ATTR_CREATE_CQ_BUFFER_LENGTH 9
#define UVERBS_ATTR_CREATE_CQ_BUFFER_FD 10
#define UVERBS_ATTR_CREATE_CQ_BUFFER_OFFSET 11
#endif

#if !HAVE_ib_uverbs_buffer_desc
#define UVERBS_ATTR_CREATE_CQ_BUF_UMEM 12
#define UVERBS_ATTR_CREATE_QP_BUF_UMEM 15
#define UVERBS_ATTR_CREATE_QP_RQ_BUF_UMEM 16
#define UVERBS_ATTR_CREATE_QP_SQ_BUF_UMEM 17
#define IB_UVERBS_BUFFER_TYPE_VA 1
struct ib_uverbs_buffer_desc {
	__u32 type;
	__s32 fd;
	__u32 flags, optional_flags;
	__u64 addr, length;
};
#endif

#if !HAVE_MLX5_IB_ATTR_CREATE_CQ_DBR_BUF_UMEM
#define MLX5_IB_ATTR_CREATE_CQ_DBR_BUF_UMEM 0x1003
#define MLX5_IB_ATTR_CREATE_QP_DBR_BUF_UMEM 0x1002
#endif

#if !HAVE_MLX5_IB_ATTR_REG_DMABUF_MR_ACCESS_FLAGS
#define MLX5_IB_ATTR_REG_DMABUF_MR_ACCESS_FLAGS 0x1000
#endif

#if !HAVE_MLX5_IB_ATTR_CREATE_CQ_UAR_INDEX
#define MLX5_IB_ATTR_CREATE_CQ_UAR_INDEX 0x1002
#endif

#if !HAVE_MLX5_IB_ATTR_DEVX_UMEM_REG_DMABUF_FD
#define MLX5_IB_ATTR_DEVX_UMEM_REG_DMABUF_FD 0x1006
#endif

#if !HAVE_MLX5_IB_ATTR_VAR_OBJ_ALLOC_FLAGS
#define MLX5_IB_ATTR_VAR_OBJ_ALLOC_FLAGS 0x1004
#endif

#if !HAVE_MLX5_IB_METHOD_GET_DATA_DIRECT_SYSFS_PATH
#define MLX5_IB_METHOD_GET_DATA_DIRECT_SYSFS_PATH 0x1001
#define MLX5_IB_ATTR_GET_DATA_DIRECT_SYSFS_PATH 0x1000
#endif

#if !HAVE_EFA_IB_METHOD_MR_QUERY
#define EFA_IB_METHOD_MR_QUERY 0x1000
#define EFA_IB_ATTR_QUERY_MR_HANDLE 0x1000
#define EFA_IB_ATTR_QUERY_MR_RESP_IC_ID_VALIDITY 0x1001
#define EFA_IB_ATTR_QUERY_MR_RESP_RECV_IC_ID 0x1002
#define EFA_IB_ATTR_QUERY_MR_RESP_RDMA_READ_IC_ID 0x1003
#define EFA_IB_ATTR_QUERY_MR_RESP_RDMA_RECV_IC_ID 0x1004
#endif

#if !HAVE_EFA_QUERY_DEVICE_CAPS_CQ_WITH_EXT_MEM
#define EFA_QUERY_DEVICE_CAPS_CQ_WITH_EXT_MEM (1 << 7)
#endif

#if !HAVE_RDMA_DRIVER_MANA
#define RDMA_DRIVER_MANA 20
#endif

#if !HAVE_RDMA_DRIVER_IONIC
#define RDMA_DRIVER_IONIC 21
#endif

#if HAVE_mana_ib_create_cq
#include <rdma/mana-abi.h>
#else
struct mana_ib_create_cq {
	__u64 buf_addr;
};
struct mana_ib_create_qp {
	__u64 sq_buf_addr;
	__u32 sq_buf_size;
};
#endif

#if !HAVE_mana_ib_create_rc_qp
struct mana_ib_create_rc_qp {
	__u64 queue_buf[4];
	__u32 queue_size[4];
};
#endif

#if HAVE_ionic_qdesc
#include <rdma/ionic-abi.h>
#else
struct ionic_qdesc {
	__u64 addr;
	__u32 size, shape;
};
struct ionic_cq_req {
	struct ionic_qdesc cq[2];
};
struct ionic_qp_req {
	struct ionic_qdesc sq, rq;
};
#endif

#endif
