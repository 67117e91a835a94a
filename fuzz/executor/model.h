/*
 * What a running program holds, and so what it may do next.
 *
 * An *object* is a variable of the program: one wrapper that the library gave it. A *resource* is
 * what the wrapper stands for. Twins, made by importing, share a resource. A dependency lasts as
 * long as the wrapper or the resource that has it, which are not the same after an unimport.
 */
#ifndef FUZZ_EXECUTOR_MODEL_H
#define FUZZ_EXECUTOR_MODEL_H

#include "fuzz/executor/facts.h"
#include "fuzz/program/program.h"
#include "seam/ledgers/ledgers.h"

struct link {
	struct object *object;
	unsigned int use;
	struct link *next;
};

struct resource {
	struct kernel_object *kernel; /* NULL if it has no kernel object of its own */
	bool destroyed;
	unsigned int wrappers;
	unsigned int holders; /* resources for whose sake the kernel refuses to destroy it */
	unsigned int possible_holders; /* the same, on some devices */
	unsigned int backed;	       /* resources that reach its memory */
	struct link *links;
	struct object *original;

	char *address; /* where the process sees its memory, if it does */
	uint64_t length;
	uint64_t map_offset;	       /* at which the library mapped it, if it did */
	struct store *store;	       /* what its memory holds; see store.h */
	uint64_t any_use, last_change; /* tokens; see order.h */
	void *state;		       /* for the ops of its kind */
};

struct object {
	enum kind kind;
	int call; /* that makes it */
	unsigned int device;
	bool alive;
	bool single_threaded; /* by the caller's promise */
	void *pointer;
	int fd;
	uint64_t facts;
	struct object *context;
	struct resource *resource;
	struct resource *in_kernel; /* the same, but for a parent domain: that of its PD */
	unsigned int needers, library_holders;
	unsigned int pointers; /* wrappers that point to it, and rely on the kernel to keep it */
	struct link *links;
};

/* The object that the call at @index makes. It is not alive until model_make(). */
struct object *model_declare(size_t index, enum kind kind);
struct object *model_object(size_t index);
void model_save(struct snapshot *snapshot, size_t calls);
/* The live object of @kind that the library gave as @wrapper, in the calls so far; or NULL. */
struct object *model_find(enum kind kind, const void *wrapper);
/* The newest object of the same kind that was made before @object; or else that itself. */
const struct object *model_previous(const struct object *object);

/* Brings @object to life, depending on the arguments of @call as its op says. */
void model_make(struct object *object, const struct call *call);
void model_release(struct object *object, unsigned int use);
void model_link(struct object *object, struct object *used, unsigned int use);
/* The first object of @kind that @object depends on; NULL if there is none. */
struct object *model_linked(const struct object *object, enum kind kind);
/* Drops the dependencies of @object on objects of @kind. */
void model_unlink(struct object *object, enum kind kind);

/* Why passing @object for @use would break the contract; NULL if it would not. */
const char *model_objection(const struct object *object, unsigned int use);
/* Whether the library or the kernel must refuse to destroy @object. */
bool model_is_held(const struct object *object);

#endif
