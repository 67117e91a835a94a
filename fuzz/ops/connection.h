/*
 * Connections: two RC QPs of one context, or one that is its own peer.
 *
 * The *client* posts sends, reads and writes. The *server* owns the memory that they reach: it
 * posts the receives, binds the windows and checks the remote keys. Every work request is waited
 * for, so the CQs are empty between calls. After an error both QPs are put in the error state and
 * their receives are flushed, which makes what follows the same on every device.
 */
#ifndef FUZZ_OPS_CONNECTION_H
#define FUZZ_OPS_CONNECTION_H

#include "fuzz/executor/keys.h"
#include "fuzz/helpers/work.h"
#include "fuzz/ops/queue_state.h"

#define MAX_TRANSFER_BYTES (64 << 10)

struct receive {
	struct key_use use;
	bool done;
	struct ibv_wc completion;
	struct receive *next;
};

enum connection_state {
	CONNECTION_READY,
	CONNECTION_FAILED, /* work is flushed */
	CONNECTION_LOST,   /* only a reconnection helps */
};

struct connection {
	struct object *client, *server;
	enum connection_state state;
	struct receive *receives; /* that have not been taken, oldest first */
	unsigned int receive_count;
	/* The work request that is under way */
	uint64_t send_id;
	bool send_done;
	struct ibv_wc send_completion;
};

/* A work request, for either way of posting. */
struct request {
	struct ibv_send_wr wr;
	struct ibv_sge sges[MAX_SGES];
	bool through_wr_calls;
	struct ibv_mw_bind *type_1_bind; /* if set, ibv_bind_mw() posts it */
	int (*post)(struct ibv_qp *qp, struct request *request); /* or this, for IBV_WR_DRIVER1 */
};

#define LINK OBJECT("link", CONNECTION, 0)
#define API CHOICE("api", 1, CONSTANTS({ "POST_SEND", 0 }, { "WR", 1 }), 0)
/* A call that request_perform() makes on the "client" or the "server", with these members. */
#define POST_IN_C(end, members)                                                                \
	"$post($link." end                                                                     \
	", &(struct ibv_send_wr){\n\t.wr_id = SEND_ID, .send_flags = $send_flags,\n\t" members \
	" })$wait"
#define AREA_TRAFFIC (AREA_MW | AREA_DMABUF)

/* connection.c */
/* NULL if the call is to be skipped. */
struct connection *connection_of(struct step *step);
/* Returns 0 or an errno. */
int connection_restart(struct step *step, struct connection *connection);
/* Puts both QPs in the error state, and checks that their receives are flushed. */
void connection_fail(struct connection *connection);

/* work.c */
/* False if @qp cannot take @request, and the call is to be skipped. */
bool request_is_possible(struct step *step, const struct object *qp, const struct request *request);
/* Posts and waits. Returns 0, an errno if the library refused, or a COMPLETION_ERROR(). */
int request_perform(struct step *step, struct connection *connection, const struct object *qp,
		    struct request *request);
/* Waits for the oldest receive to complete, and takes it off the connection. */
struct receive *receive_take(struct connection *connection);
void receives_drop(struct connection *connection);

/* transfer.c */
struct transfer {
	enum ibv_wr_opcode opcode;
	struct key_use local, remote;
	struct object *invalidated; /* the window, of IBV_WR_SEND_WITH_INV */
	unsigned int num_sge;
	bool is_inline, through_wr_calls;
};

/* Performs it, and holds its result and its bytes to the model. Returns as request_perform(). */
int transfer_run(struct step *step, struct connection *connection, struct transfer *transfer);
/* A use of @key that @qp checks. */
struct key_use use_of(struct key *key, const struct object *qp, uint64_t offset, uint64_t length);

/* bind.c: the window is no longer bound. */
void window_release(struct object *mw);

#endif
