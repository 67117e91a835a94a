/*
 * The front end for whole programs: a library that stands in for parts of libc, libibverbs and
 * librdmacm through LD_PRELOAD. See exec/board.h for its place.
 *
 * A call that concerns a fake path or descriptor passes *the gate*, and goes to the kernel server.
 * Inside it signals wait, and our own calls into libc go straight through. So does everything else:
 * the program's memory and its other files are real.
 */
#ifndef EXEC_CLIENT_GATE_H
#define EXEC_CLIENT_GATE_H

#include <dlfcn.h>
#include <errno.h>

#include "exec/raw.h"
#include "exec/wire.h"

#define EXPORTED __attribute__((visibility("default")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

#define INTERPOSE(type, name, ...)                                   \
	EXPORTED type interposed_##name(__VA_ARGS__) __asm__(#name); \
	type interposed_##name(__VA_ARGS__)

/* Another name for the same call. On x86-64 those that end in 64 are no different. */
#define ALIAS(name, original)                                                              \
	EXPORTED extern __typeof__(interposed_##original) interposed_##name __asm__(#name) \
		__attribute__((alias(#original)))

/* The function that the program would have reached without us. */
#define NEXT(name)                                           \
	({                                                   \
		static __typeof__(&interposed_##name) next_; \
		next_ ?: (next_ = gate_next(#name));         \
	})

/* As libc gives a result that may be a negative errno. */
static inline long with_errno(long result)
{
	if (result < 0)
		errno = (int)-result;
	return result < 0 ? -1 : result;
}

/* gate.c; @board stays NULL if something other than `verbsfuzz exec` loaded the library. */
extern struct exec_board *board;
extern char exec_folder[];
extern PER_THREAD bool gate_is_passed;

void *gate_next(const char *name);
/* Whether a call is the program's own, and not one that we make. */
bool gate_is_open(void);
void gate_after_fork(void);

struct passage {
	uint64_t signals;
	int error;
};

struct passage gate_enter(void);
void gate_leave(struct passage passage);

/* sites.c: call these inside the gate. */
site_t site_here(void);
/* With the stack of the thread that calls it. */
void record_here(const char *kind, const char *text);

/* link.c */
#define NO_SITE ((site_t)-1)

struct fake_file {
	int fd;
	uint64_t inode; /* 0 if it is not fake */
	bool is_uverbs;
};

struct exchange {
	struct call call; /* with no site it gets the caller's, unless that is NO_SITE */
	/* The first of each is for @call and @reply. */
	struct iovec *sent, *received;
	size_t sent_count, received_count;
	struct reply reply;
	int passed; /* a descriptor with O_CLOEXEC, or -1 */
};

#define CALL(name, ...) (&(struct exchange){ { CALL_##name, __VA_ARGS__ } })
#define FILE_CALL(name, file, ...) CALL(name, .fd = (file).fd, .inode = (file).inode, __VA_ARGS__)

/* Gives the reply's result. */
long link_call(struct exchange *exchange);
/* For one piece each way. Either may be empty. */
long link_call_with(struct exchange *exchange, const void *in, size_t in_size, void *out,
		    size_t out_size);
bool link_is_up(void);
/* The descriptor of the connection, which the program must not close; or -1. */
int link_fd(void);
/* Moves that to another number. */
void link_step_aside(void);
void link_after_fork(void);

/* What the calling thread is destroying, if anything. */
struct doomed {
	const void *object;
	void *block; /* that held it, once the library has freed that */
	site_t made, released;
	bool is_awaited; /* by the server */
};

extern PER_THREAD struct doomed *doomed;

/* pins.c: what this process has pinned, and which of its mappings cannot be. */
void pins_change(const struct pin_change *change);
bool pins_any(void);
/* How many there have ever been. */
uint64_t pins_count(void);
/* The first part of @range that is pinned; an empty one if none is. */
struct range pins_first_in(struct range range);
bool pins_any_held_by(struct range block);
enum mapping_kind {
	MAPPING_SPECIAL,
	MAPPING_SEGMENT, /* of System V */
};
void pins_add_mapping(enum mapping_kind kind, struct range range);
/* One that overlaps @range, or an empty one. With @forget, all that do are forgotten. */
struct range pins_find_mapping(enum mapping_kind kind, struct range range, bool forget);
void pins_after_fork(void);

/* files.c */
struct fake_file fake_file_of(int fd, const struct stat *status);
struct fake_file fake_file(int fd);
/* Gives the descriptor that a reply has passed its flags. */
int fake_file_finish(int fd, bool closes_on_exec);
void closed_note(int fd, bool was_fake);
/* After a call on @fd has failed with EBADF. @run is as for CALL_CLOSED_FD. */
bool closed_report(int fd, uint64_t run);
void closed_after_fork(void);

/* descriptors.c */
int descriptors_stat(int fd, struct stat *status);
int descriptors_close(int fd, const void *caller);
int descriptors_close_range(unsigned int first, unsigned int last, int flags);

/* requests.c */
long request_ioctl(struct fake_file file, unsigned long number, void *argument);
long request_write_to(struct fake_file file, const void *data, size_t size);

/* The post that the calling thread is in, if it is in one that we see. */
struct post {
	site_t site;
	bool is_bulk; /* so it does not wait for the server */
	bool has_rung;
};

extern PER_THREAD struct post *posting;

/* releases.c */
/* The process watches its own address space, as one with a registration cache must. */
extern atomic_bool release_is_watched;
/* @count is pins_count() from before the memory went. */
void release_tell(enum release how, struct range range, uint64_t count);
/* Tells of the pinned pages in @range that the process no longer has. */
void release_check(struct range range, uint64_t count);

/* heap.c */
void heap_watch(void);

/* mappings.c: with "limit huge_pages", small pages stand in for the huge ones that this host lacks.
 */
bool lends_huge_pages(void);

/* graves.c */
/* Keeps @doomed's block from being used again, so that the object stays known to be dead. */
void grave_dig(const struct doomed *dead);
/* Reports a use of @object, if it is dead. */
bool grave_is_used(const void *object, const char *noun);

/* objects.c */
void objects_check_exit(void);
void objects_after_fork(void);

/* posts.c */
struct ibv_context;
void posts_watch(struct ibv_context *context);
/* Before it is destroyed. */
void posts_check_ah(const void *ah);
void posts_after_fork(void);

#endif
