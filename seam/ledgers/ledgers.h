/*
 * The ledgers: who holds what, and where they got it.
 *
 * They see only calls into libc and the events of abi/, so they work on any backend. A record is
 * kept after its resource is released, so that a second release can be shown beside the first.
 * All records live in the pool, and go when the program ends.
 */
#ifndef SEAM_LEDGERS_LEDGERS_H
#define SEAM_LEDGERS_LEDGERS_H

#include "abi/drm.h"
#include "seam/frame.h"
#include "seam/state/snapshot.h"

/* Heap (heap.c) */

/* The blocks that are made from now on belong to @snapshot, unless it is NULL. */
void heap_lend_to(struct snapshot *snapshot);
void heap_save(struct snapshot *snapshot);
/* Whether @address is in a freed block of a snapshot's, and then where that was made and freed. */
bool heap_explain(uintptr_t address, const struct origin **made, const struct origin **released);
void heap_check_leaks(void);
void heap_reset(void);

/* Descriptors (descriptors.c) */

/* What a descriptor and its duplicates share. */
struct open_file {
	unsigned int references;
	bool is_uverbs, is_cm;
	const struct provider *provider;
	enum gpu_driver gpu;
	struct kernel_object **objects; /* by handle */
	size_t capacity;
};

struct descriptor {
	int fd;
	bool open;
	bool of_caller; /* and not of the library */
	bool kept;	/* for the life of the process */
	struct open_file *file;
	struct origin made, released;
};

/* The latest record for @fd, open or not; NULL if it never was. */
struct descriptor *descriptor_find(int fd);
/* A NULL @file starts a new one. */
struct descriptor *descriptor_add(int fd, struct open_file *file);
/* Checks that whoever is running may close @fd, and records that they did. */
void descriptor_remove(int fd);
/* Those that this call has opened so far may stay open. */
void descriptors_keep(void);
void descriptors_check_leaks(void);

/* Kernel objects (objects.c) */

struct kernel_object {
	enum object_type type;
	uint32_t handle;
	bool alive;
	bool on_demand;
	bool claimed; /* a wrapper that the program holds stands, or stood, for it */
	bool kept;    /* see objects_keep() */
	/* The object of the program's that the library made this one for, and must destroy it with.
	 */
	struct kernel_object *owner;
	unsigned int companions;	   /* live objects that it is the owner of */
	struct kernel_object *made_before; /* in the same call */
	const struct descriptor *through;
	unsigned int pin_count;
	struct range pins[MAX_PINS];
	struct origin made, released;
};

/* The latest record for @handle, alive or not; NULL if it never was. */
struct kernel_object *object_find(const struct open_file *file, uint64_t handle);
/* Before a destroy request is sent. Returns the object that it will destroy. */
struct kernel_object *objects_check_destroy(const struct open_file *file, enum object_type type,
					    uint64_t handle);
void objects_apply(const struct descriptor *descriptor, const struct event *event);
/* The object of @type that this call has made for its caller; NULL if there is none. */
struct kernel_object *objects_claim(enum object_type type);
/* The library keeps what this call has made for itself: until @owner goes, or else the context. */
void objects_keep(enum object_type type, struct kernel_object *owner);
/* After a call, and after its result has claimed its object. What a call that @opened a context
 * has made may last as long as that. */
void objects_check_unclaimed(bool opened);
/* After a call that destroyed @owner. */
void objects_check_companions(const struct kernel_object *owner);
/* At the end, for a context that a library keeps: what was made in it since must be gone. */
void objects_check_kept(const struct open_file *file);
/* @descriptor, through which the library made objects for its own use, has just been closed. */
void objects_close(const struct descriptor *descriptor);

/* Regions (regions.c): page-aligned memory, whoever holds it */

enum region_kind {
	REGION_HEAP,
	REGION_MAPPING,
	REGION_SEGMENT,
};

struct page_state {
	uint16_t pins;
	uint16_t lingering; /* dead registrations whose owner has not been told yet */
	uint8_t devices;    /* a bit for each that has pinned it since it was last free of pins */
	bool protected : 1; /* MADV_DONTFORK */
	bool unmapped : 1;
	bool unsure : 1; /* madvise() failed in a way that the library cannot mend */
	bool stale : 1;	 /* unmapped under a registration that still exists */
};

struct region {
	enum region_kind kind;
	uintptr_t start;
	size_t length; /* a whole number of pages */
	bool of_caller;
	bool huge;
	bool unprotected; /* fork protection is not the library's job here */
	bool touched;	  /* the state of some page has ever changed */
	bool dirty;
	struct region *next_dirty, *next_released;
	struct origin made, released;
	struct page_state pages[];
};

struct region *region_add(enum region_kind kind, const void *start, size_t length);
/* Checks that no device or fork count still holds it. */
void region_remove(struct region *region);
/* The first live region that ends after @address; NULL if there is none. */
struct region *region_after(uintptr_t address);
struct region *region_at(uintptr_t address);
/* The released region that held @address last; NULL if there is none. */
const struct region *region_released_at(uintptr_t address);
void regions_check_leaks(void);

#define for_each_region(region, first, end)                                       \
	for ((region) = region_after(first); (region) && (region)->start < (end); \
	     (region) = region_after((region)->start + (region)->length))

void segments_check_leaks(void);

/* Pages (pages.c): pins and fork protection */

void pages_pin(const struct kernel_object *object);
void pages_unpin(const struct kernel_object *object);
/* The pages that @object pinned may stay protected, until this is taken back with a @change of -1.
 */
void pages_linger(const struct kernel_object *object, int change);
/* @result is madvise()'s; @injected, that it never reached the kernel. */
void pages_advise(struct range range, bool protect, int result, bool injected);
void pages_set_mapped(struct range range, bool mapped);
/* Before the library gives memory back. */
void pages_check_release(const struct region *region);
/* Of memory that is in no region: an object that pins some of @range, or NULL; and whether any
 * does. */
const struct kernel_object *pages_pinner(struct range range);
bool pages_any_pinned(void);
void pages_check_small_release(struct range range, const struct origin *made);
/* After a call, if the library tracks ranges for fork(). */
void pages_check_fork(void);
/* From now on the library cannot be expected to have protection right. */
void pages_excuse_fork(void);
/* Nor to keep memory for as long as it is pinned. */
void pages_excuse_pins(void);
/* Whether protection is not excused, and no MADV_DOFORK has failed beyond mending. */
bool pages_fork_is_certain(void);

/* The audit of fork counts (fork_audit.c) */

/* @protect asks the library to keep a range from a child, and returns 0 if it did. */
void fork_audit(int (*protect)(struct range range));
/* Whether an audit is under way, and so has taken this madvise(). */
bool fork_audit_takes(struct range range);

/* Locks (locks.c) */

void locks_check_none_held(void);

#endif
