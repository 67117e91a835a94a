/*
 * The server's network (mock/network.h). A *flight* is a request that has been taken from a send
 * queue and has not completed, and a *sender* is what the server keeps for a QP.
 *
 * The first few posts from each site are *held*: their work does not start until the process polls
 * a CQ, makes some other call, or has let some time pass. A program cannot know that held work is
 * done, so it is wrong to change or release what that work owns.
 */
#ifndef EXEC_SERVER_TRAFFIC_H
#define EXEC_SERVER_TRAFFIC_H

#include "exec/server/server.h"

struct flight {
	struct work work;
	site_t site;
	uint64_t ah; /* where the client has it, if it has said */
	bool has_met_points;
	bool is_reported;
	uint64_t first_try; /* 0 until it has had to wait for the peer */

	/* While it is held */
	bool is_watched;
	uint64_t fingerprint, transfers;

	struct flight *next;
};

struct sender {
	struct qp *qp;
	struct client *client;		/* that made it */
	site_t send_site, receive_site; /* of the latest posts that were told of */
	bool is_rung;			/* by its client, so ticks need not hurry for it */
	struct flight *first, **end;
	struct qp *peer;       /* as it was last found */
	uint64_t last_receive; /* its place among its CQ's completions, from 1 */

	uint64_t held_until; /* 0 if it is not held */
	bool is_late;	     /* so that only time ends the hold */
	uint64_t ah;
	struct list_node node; /* among those that are held */
};

/* Why a pin has lost pages: the `cause` of struct lost_pages. */
struct loss {
	site_t made, released;
};

static inline struct sender *sender_of(const struct qp *qp)
{
	return qp->shared->network_data;
}

/* traffic.c */
void traffic_adopt(struct qp *qp);
void traffic_run(struct qp *qp);
void traffic_forget(struct qp *qp);
/* A QP may have come to need looking at from time to time. */
void traffic_tend(void);

/* routes.c */
struct qp *routes_find_peer(const struct qp *qp, const struct work *work);
bool routes_is_interface(const uint8_t address[static 16]);
struct device *routes_device_at(const uint8_t gid[static 16]);
bool routes_join(const struct device *one, const struct device *other);
/* From now on the two do not reach each other. */
void routes_cut(const struct device *one, const struct device *other);
/* The device that a connected QP is addressed to; NULL if there is none. */
struct device *routes_destination(const struct qp *qp);
/* As transport_perform(), for a datagram. */
enum wc_status routes_send_datagram(struct qp *qp, struct work *work);

/* holds.c */
/* @ah is that of the post that is about to be made, or 0. */
void holds_start(struct sender *sender, uint64_t ah);
void holds_make_late(struct sender *sender);
/* Notes what is in the buffers of a held sender's new flights. */
void holds_watch(struct sender *sender);
void holds_drop(struct sender *sender);
void holds_release(const struct client *client);
/* Before it is deregistered. */
void holds_check_mr(const struct key_holder *mr);
call_handler serve_drop_ah;
/* Whether a flight, or a posted receive, names that part of @mr. */
bool holds_use_memory(const struct key_holder *mr, struct range range);

/* misuse.c */
/* The flight that is being carried out, and whose it is. With none, keys are not reported. */
extern struct flight *flying;
extern const struct sender *flying_for;
void misuse_bury_key(const struct device *device, struct dead_key key);
void misuse_unknown_key(const struct qp *user, uint32_t key, bool remote);
void misuse_reaches_stale(const struct qp *user, const struct pin *pin, uint64_t offset,
			  uint64_t length);
void misuse_note_completion(struct qp *qp, struct cq *cq, const struct work *work);
void misuse_overrun(struct cq *cq);
/* Before it is destroyed. */
void misuse_check_drained(const struct qp *qp);

/* incidents.c */
/* Returns the status with which @flight is to fail, or 0. The sender may be late, or dead, after
 * it. */
enum wc_status incidents_at_flight(struct sender *sender, const struct flight *flight);
void incidents_at_object(struct device *device);

#endif
