/* Posting lists of work requests, and polling for what becomes of them. */
#ifndef FUZZ_HELPERS_FLIGHT_H
#define FUZZ_HELPERS_FLIGHT_H

#include <errno.h>

#include "fuzz/helpers/work.h"

#define MAX_LIST 256

/* Where a datagram goes. */
struct destination {
	struct ibv_ah *ah;
	uint32_t qp_num;
};

static inline uint32_t srq_number(struct ibv_srq *srq)
{
	uint32_t number = 0;

	ibv_get_srq_num(srq, &number);
	return number;
}

/*
 * Posts @count requests like @wr, with ids that count up from its own. @accepted is how many come
 * before bad_wr, or -1 if a failure does not say.
 */
static inline int post_sends(struct ibv_qp *qp, const struct ibv_send_wr *wr, int count,
			     struct destination to, int *accepted)
{
	struct ibv_send_wr list[MAX_LIST], *bad_wr = NULL;
	int error;

	for (int i = 0; i < count; i++) {
		list[i] = *wr;
		list[i].wr_id += i;
		list[i].next = i + 1 < count ? &list[i + 1] : NULL;
		if (to.ah) {
			list[i].wr.ud.ah = to.ah;
			list[i].wr.ud.remote_qpn = to.qp_num;
			list[i].wr.ud.remote_qkey = 0;
		}
	}
	error = ibv_post_send(qp, list, &bad_wr);
	*accepted = !error ? count : bad_wr ? (int)(bad_wr - list) : -1;
	return error;
}

/* The same as one batch of the ibv_wr_*() calls, which takes all or none. */
static inline int post_batch(struct ibv_qp *plain, struct ibv_send_wr *wr, int count,
			     struct destination to, bool aborted)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(plain);

	ibv_wr_start(qp);
	for (; count--; wr->wr_id++) {
		build_wr(qp, wr);
		if (to.ah)
			ibv_wr_set_ud_addr(qp, to.ah, to.qp_num, 0);
	}
	if (!aborted)
		return ibv_wr_complete(qp);
	ibv_wr_abort(qp);
	return 0;
}

/* As post_sends(), to whichever of the three queues is not NULL. */
static inline int post_receives(struct ibv_qp *qp, struct ibv_srq *srq, struct ibv_wq *wq,
				const struct ibv_recv_wr *wr, int count, int *accepted)
{
	struct ibv_recv_wr list[MAX_LIST], *bad_wr = NULL;
	int error;

	for (int i = 0; i < count; i++) {
		list[i] = *wr;
		list[i].wr_id += i;
		list[i].next = i + 1 < count ? &list[i + 1] : NULL;
	}
	error = qp  ? ibv_post_recv(qp, list, &bad_wr) :
		srq ? ibv_post_srq_recv(srq, list, &bad_wr) :
		wq  ? ibv_post_wq_recv(wq, list, &bad_wr) :
		      EINVAL;
	*accepted = !error ? count : bad_wr ? (int)(bad_wr - list) : -1;
	return error;
}

/* Reads all that the CQ was made to give, in @fields, of the completion that a poll stands on. */
static inline struct ibv_wc read_completion(struct ibv_cq_ex *cq, uint64_t fields)
{
	struct ibv_wc wc = { .wr_id = cq->wr_id, .status = cq->status };

	wc.vendor_err = ibv_wc_read_vendor_err(cq);
	wc.qp_num = fields & IBV_WC_EX_WITH_QP_NUM ? ibv_wc_read_qp_num(cq) : 0;
	if (wc.status)
		return wc;
	wc.opcode = ibv_wc_read_opcode(cq);
	wc.wc_flags = ibv_wc_read_wc_flags(cq);
	wc.byte_len = fields & IBV_WC_EX_WITH_BYTE_LEN ? ibv_wc_read_byte_len(cq) : 0;
	if (fields & IBV_WC_EX_WITH_COMPLETION_TIMESTAMP)
		ibv_wc_read_completion_ts(cq);
	if (fields & IBV_WC_EX_WITH_COMPLETION_TIMESTAMP_WALLCLOCK)
		ibv_wc_read_completion_wallclock_ns(cq);
	if (!(wc.opcode & IBV_WC_RECV))
		return wc;
	if (fields & IBV_WC_EX_WITH_IMM && wc.wc_flags & IBV_WC_WITH_IMM)
		wc.imm_data = ibv_wc_read_imm_data(cq);
	wc.src_qp = fields & IBV_WC_EX_WITH_SRC_QP ? ibv_wc_read_src_qp(cq) : 0;
	wc.slid = fields & IBV_WC_EX_WITH_SLID ? ibv_wc_read_slid(cq) : 0;
	wc.sl = fields & IBV_WC_EX_WITH_SL ? ibv_wc_read_sl(cq) : 0;
	if (fields & IBV_WC_EX_WITH_DLID_PATH_BITS)
		wc.dlid_path_bits = ibv_wc_read_dlid_path_bits(cq);
	if (fields & IBV_WC_EX_WITH_CVLAN)
		ibv_wc_read_cvlan(cq);
	if (fields & IBV_WC_EX_WITH_FLOW_TAG)
		ibv_wc_read_flow_tag(cq);
	return wc;
}

#define POLL_CQ UINT64_MAX

/* As ibv_poll_cq(), which it calls if @fields is POLL_CQ. Otherwise it is one batch of the other
 * API. */
static inline int poll_with(struct ibv_cq *plain, uint64_t fields, int entries, struct ibv_wc *wcs)
{
	struct ibv_cq_ex *cq = (struct ibv_cq_ex *)plain;
	int count = 0, error;

	if (fields == POLL_CQ)
		return ibv_poll_cq(plain, entries, wcs);
	error = ibv_start_poll(cq, &(struct ibv_poll_cq_attr){ 0 });
	if (error)
		return error == ENOENT ? 0 : -1;
	do
		wcs[count++] = read_completion(cq, fields);
	while (count < entries && !ibv_next_poll(cq));
	ibv_end_poll(cq);
	return count;
}

#endif
