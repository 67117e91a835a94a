/*
 * The kernel server: the fake kernel of every host on a fabric, in a process of its own. See
 * exec/board.h for its place, and exec/wire.h for what it is asked.
 *
 * The fake kernel's state is in one section (seam/state/state.h), which is swapped to go from one
 * host to another. A *client* is a process of a host. A *handle* is an open file that clients have
 * descriptors for.
 */
#ifndef EXEC_SERVER_SERVER_H
#define EXEC_SERVER_SERVER_H

#include "base/intervals.h"
#include "exec/server/loop.h"
#include "exec/wire.h"
#include "mock/drm/drm.h"
#include "mock/providers/driver.h"
#include "seam/ledgers/ledgers.h"

#define DEAD_KEYS 4096 /* that a device remembers */

struct dead_key {
	uint32_t key;
	enum object_type type;
	site_t made, released;
};

struct host {
	uint64_t id;
	const char *folder;
	struct exec_board *board;
	unsigned int users; /* the command, clients and handles */
	bool has_left;	    /* the command has read its records */
	struct list_node node;

	/* Its fake kernel */
	char *state;
	const struct drm_driver *gpus[GPU_COUNT];
	struct device *devices;
	unsigned int device_count;
	struct process *idle; /* the caller when no client is */

	struct intervals clients;  /* by id */
	struct intervals reported; /* how often each finding was */
	struct intervals points;   /* by kind and site */
	struct dead_key *dead_keys[MAX_DEVICES];
	unsigned int dead_key_count[MAX_DEVICES];
	uint64_t transfers;	  /* that its devices have had a part in */
	bool was_refused_destroy; /* so it cannot help leaking */
};

struct client {
	struct process process;
	struct process_ledger ledger;
	struct interval id;
	struct host *host;
	const struct client *ancestor; /* from which it was forked, or NULL */
	pid_t pid;
	int status;	   /* with which it has exited */
	int tasks, memory; /* those two of its /proc/self */
	bool is_guarded;   /* so only @memory leads to its memory */
	bool awaits_check, has_exited, is_gone;

	struct intervals spans;	  /* that are pinned */
	uint64_t span_count;	  /* ever */
	struct untold *untold;	  /* changes to those */
	struct closed_fd *closed; /* by number */
	size_t closed_capacity;
	struct handle *closing;	  /* that its last call said it would close */
	struct destroy *destroys; /* that have not returned */
};

struct handle {
	struct descriptor descriptor;
	struct open_file opened;
	struct file *file;
	struct host *host;
	struct watcher pipe;
	struct interval inode;
	const char *noun;      /* NULL if it is no leak to leave it open */
	unsigned int tokens;   /* in the pipe, at most */
	struct list_node node; /* among those that have any */

	struct tracked **tracked; /* by the object's handle */
	size_t capacity;
	struct parting *partings;
	const struct client *importer; /* the latest */
	bool is_wrecked;	       /* a child has destroyed something in it */
};

/* The call that is being served. */
struct serving {
	struct host *host;
	struct client *client; /* or NULL */
	struct call call;
	void *data;
	size_t size;
	struct handle *handle; /* that it is about, or NULL */
	struct range probed;

	struct reply reply;
	struct iovec answer[FIELD_COUNT - FIELD_SCALARS + 2]; /* the first is for @reply */
	size_t answer_count;
	int passed;	      /* a descriptor for the client, or -1 */
	struct handle *fresh; /* that it stands for, if it is a file */
};

typedef int64_t call_handler(void);

static inline site_t site_of(const struct origin *origin)
{
	return origin->stack.frames[0];
}

static inline struct client *client_of(const struct process *process)
{
	return CONTAINER_OF(process, struct client, process);
}

static inline struct uverbs_file *uverbs_file_in(const struct handle *handle)
{
	return CONTAINER_OF(handle->file, struct uverbs_file, file);
}

/* Where it was made. */
static inline site_t birth_of(const struct uobject *object)
{
	const struct handle *handle = object->file->file.outside;

	return handle ? site_of(&handle->opened.objects[object->handle]->made) : 0;
}

/* hosts.c */
extern struct serving serving;
extern struct list hosts;
#define for_each_host(each) for_each_listed(each, struct host, &hosts)

/* Starts to serve @client, or with none to work for @host. */
void serve(struct host *host, struct client *client);
/* NULL, with errno, if the folder has no board. */
struct host *host_boot(const char *folder, const struct address_space *memory,
		       const struct descriptor_table *descriptors);
void host_put(struct host *host);
struct host *host_of(const struct device *device);
/* NULL if there is none. */
struct client *host_client(const struct host *host, uint64_t id);

static inline void answer_with(void *data, size_t size)
{
	serving.answer[serving.answer_count++] = (struct iovec){ data, size };
}

/* reports.c */
struct report {
	enum finding_kind kind;
	const char *subject;
	site_t found, made, released;
	uint64_t group;	    /* the leaks of one exit or one close have the same */
	unsigned int count; /* if it is more than 1 */
	bool after_error;   /* the process has exited with an error status */
};

PRINTF_LIKE(3, 4)
void report(struct host *host, const struct report *report, const char *detail, ...);
#define REPORT(id, ...) (&(struct report){ .kind = FINDING_##id, __VA_ARGS__ })
void report_event(struct host *host, const char *kind, const char *text, site_t site);
/* Tells what the current host's kernel has refused for want of a model. */
void report_unmodelled(void);
void reports_begin(void);

/* points.c */
void points_note_fault(const struct fault_point *point);
/* Counts a point. Returns the incident that is to happen at it, or NULL. */
const struct incident *points_meet(struct host *host, enum incident_kind kind, site_t site);
/* Before the command reads the records. */
void points_finish(struct host *host);

/* memory.c */
extern const struct address_space client_memory;
struct buffer *memory_share(int fd, uint64_t offset, uint64_t size);

/* handles.c */
extern const struct descriptor_table client_descriptors;
/* NULL if it is no file of this fabric. */
struct handle *handle_find(uint64_t inode);
/* Releases its file, if no process has it open any more. Takes NULL. */
void handle_check(struct handle *handle);
void handles_check_host(const struct host *host);
/* Empties the pipe of @handle, or with none of each, if its file has nothing to read. */
void handles_settle(struct handle *handle);
call_handler serve_close, serve_closed_fd, serve_exit;

/* leaks.c */
/* @client has closed its last descriptor for @handle, or with no @site is exiting with one. */
void leaks_note_parting(struct handle *handle, struct client *client, site_t site, int status);
/* Whether it has made something there that is still alive. */
bool leaks_has_objects(const struct handle *handle, const struct client *client);
/* A later close makes up for an earlier exit. */
void leaks_note_close(struct handle *handle);
void leaks_report(struct handle *handle);
uint64_t leaks_group_of_exit(const struct client *client);

/* spans.c */
/* Adds to the reply what the client has yet to learn of its pins. */
void spans_tell(struct client *client);
call_handler serve_release;

/* files.c */
call_handler serve_open, serve_stat, serve_read_link, serve_fstat, serve_duplicate, serve_read,
	serve_write, serve_ioctl, serve_seek, serve_map;

/* requests.c */
call_handler serve_uverbs, serve_post, serve_ring, serve_arm;

/* destroys.c */
/* The client's thread may now wait for the events of its @noun to be acknowledged. */
void destroys_await(const char *noun);
/* That thread has made another call. */
void destroys_forget(void);

/* calls.c */
/* Takes over a new connection. */
void calls_accept(int fd, pid_t pid);
extern unsigned int connections;

#endif
