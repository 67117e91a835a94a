/*
 * What goes over a connection to the kernel server. Each process has one, and so has the command.
 * A *call* is one packet: its struct, and then any data. So is its reply. The server never waits
 * for a client, so that one which a debugger has stopped holds up no other.
 *
 * A fake file is a pipe, whose other end the server keeps. So dup(), fork(), exec(), SCM_RIGHTS,
 * poll() and the clean-up after a kill all come from Linux. The pipe holds a byte while the file
 * has something to read. Its mode tells it from other pipes, and its inode names it.
 */
#ifndef EXEC_WIRE_H
#define EXEC_WIRE_H

#include <sys/stat.h>
#include <sys/uio.h>

#include "abi/uverbs.h"
#include "base/intervals.h"
#include "exec/records.h"
#include "seam/finding_kinds.h"

#define MAX_DATA_BYTES (160 << 10)

/* The server's number for a descriptor that it is making. The client puts the real one in its
 * place. */
#define NEW_FD (1 << 30)

#define FAKE_FILE_MODE (S_IFIFO | S_ISVTX | S_IRWXU | S_IXGRP)
#define UVERBS_FILE_MODE (FAKE_FILE_MODE | S_IXOTH)

/* Each comment gives the `values`, and after a semicolon the data. */
enum call_type {
	/* From the command */
	CALL_JOIN,  /* ; the host's folder */
	CALL_LEAVE, /* the program has ended */

	/* From a process */
	CALL_HELLO,	/* the host, the nearest ancestor that has said it. It passes
			   /proc/self/{task,mem}. */
	CALL_EXIT,	/* the status */
	CALL_OPEN,	/* flags; the path */
	CALL_STAT,	/* ; the path */
	CALL_READ_LINK, /* whether to resolve; the path */
	CALL_RELEASE, /* enum release, address, length, how many pins it knew of by then, whether it
			 has a cache */
	CALL_CLOSED_FD, /* the descriptor, the run of close() calls that it is in or 0 */
	CALL_FINDING,	/* its kind, where it was made, and released; the subject */
	CALL_POLL,	/* it is looking for completions */
	CALL_DROP_AH,	/* an address handle that it is about to destroy */
	CALL_RETURNED,	/* from the destroy that `awaited` told of */

	/* From a process, about a file */
	CALL_FSTAT,
	CALL_DUPLICATE, /* only a fault point */
	CALL_CLOSE,	/* it is about to */
	CALL_READ,	/* the size */
	CALL_WRITE,	/* ; what is written */
	CALL_IOCTL,	/* the number; its struct */
	CALL_UVERBS,	/* the provider, enum probe; the request, and then its pieces */
	CALL_SEEK,	/* offset, whence */
	CALL_MAP,	/* length, protection, flags, offset. The reply passes a memfd. */
	CALL_POST,	/* a QP, whether to its send queue, the address handle: it is about to */
	CALL_RING,	/* a QP: it has posted */
	CALL_ARM,	/* a CQ: it has asked for an event */
	CALL_TYPE_COUNT
};

#define FIRST_CALL_OF_FILE CALL_FSTAT

enum release {
	RELEASE_FREE,
	RELEASE_UNMAP,
	RELEASE_DROP, /* the pages went some other way */
};

/*
 * Whether a heap block is what was pinned. A cache registers whole pages, and is not to be blamed
 * for the other blocks in those.
 */
static inline bool block_holds_pin(struct range block, const struct interval *pin)
{
	return MIN(block.start + block.length, pin->end) - MAX(block.start, pin->start) >=
	       (pin->end - pin->start) / 2;
}

/* What the client has found of the memory that a request is to register. */
enum probe {
	PROBE_DONE = 1 << 0,
	PROBE_READABLE = 1 << 1,
	PROBE_WRITABLE = 1 << 2,
};

struct call {
	enum call_type type;
	bool has_no_reply;
	bool awaited; /* it is within a destroy, which may then wait for acknowledgements */
	pid_t thread;
	int fd;
	uint64_t inode;
	site_t site;
	uint64_t values[5];
};

struct pin_change {
	struct range range;
	bool pinned;
};

struct reply {
	int64_t result;	 /* or a negative errno */
	bool would_wait; /* unless the descriptor has O_NONBLOCK */
	bool special;	 /* of a mapping: it cannot be pinned */
	site_t made;	 /* of what it has destroyed or closed */
	/* To the process's pins. There is room for all that one call adds; removals may lag. */
	unsigned int change_count;
	struct pin_change changes[2 * MAX_PINS];
};

/* The caller's memory that a request points to. Its inputs come first. */
struct pieces {
	size_t count, inputs;
	struct iovec places[FIELD_COUNT - FIELD_SCALARS + 1];
};

void pieces_list(struct pieces *pieces, const struct uverbs_request *request);
/* Points @request at @copies of those that were listed for it. */
void pieces_move(struct uverbs_request *request, const struct pieces *copies);

#endif
