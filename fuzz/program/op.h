/*
 * Ops: the calls that a program can make.
 *
 * Each is described once, with OP(), beside the code that runs it. The parser, the printer, the
 * binary form, the mutator, the contract and `verbsfuzz ops` all read that description.
 *
 * An op's number, the order of its arguments, their defaults and the order of an argument's named
 * choices are part of the binary format. New arguments and choices go at the end.
 */
#ifndef FUZZ_PROGRAM_OP_H
#define FUZZ_PROGRAM_OP_H

#include "abi/settings.h"

#define MAX_ARGUMENTS 24
#define OP_NUMBERS 1120

/* What a program's variables hold. */
enum kind {
	KIND_NONE,
	KIND_DEVICE_LIST,
	KIND_CONTEXT,
	KIND_PD,
	KIND_TD,
	KIND_CQ,
	KIND_QP,
	KIND_MEMORY,
	KIND_MR,
	KIND_MW,
	KIND_DM,
	KIND_DMAH,
	KIND_BUF,
	KIND_DMABUF,
	KIND_UMEM,
	KIND_CONNECTION,
	KIND_MAPPING,
	KIND_GPU,
	KIND_GEM,
	KIND_AMDGPU,
	KIND_AMDGPU_BO,
	KIND_RADEON,
	KIND_RADEON_BO,
	KIND_GPU_BUFFER,
	KIND_SRQ,
	KIND_AH,
	KIND_CHANNEL,
	KIND_POLL,
	KIND_XRCD,
	KIND_WQ,
	KIND_RWQ_TABLE,
	KIND_FLOW,
	KIND_COUNTERS,
	KIND_MULTICAST,
	KIND_DEVX_OBJ,
	KIND_VAR,
	KIND_UAR,
	KIND_PACING,
	KIND_DEVX_CHANNEL,
	KIND_CMD_COMP,
	KIND_MKEY,
	KIND_MATCHER,
	KIND_FLOW_ACTION,
	KIND_ANCHOR,
	KIND_SCHED_NODE,
	KIND_SCHED_LEAF,
	KIND_RESERVED_QPN,
	/* Of librdmacm */
	KIND_CM_CHANNEL,
	KIND_CM_ID,
	KIND_CM_EVENT,
	KIND_CM_QP,
	KIND_CM_SRQ,
	KIND_CM_MR,
	KIND_CM_GROUP,
	KIND_ADDRINFO,
	KIND_RSOCKET,
	/* References to objects of pyverbs */
	KIND_PY_CONTEXT,
	KIND_PY_PD,
	KIND_PY_MR,
	KIND_PY_MW,
	KIND_PY_BIND_INFO,
	KIND_PY_BIND,
	KIND_PY_DM,
	KIND_PY_DMABUF,
	KIND_PY_DMAH,
	KIND_PY_BUF,
	KIND_PY_UMEM,
	KIND_PY_CMID,
	KIND_COUNT
};

struct object;

/*
 * A kind's *maker* is the op that a binary program gets when it has no such object. Teardown uses
 * its *destroyer*, or its *unimporter* if the kernel object is not the variable's to destroy. Each
 * is the op of the lowest number that does the job.
 */
struct kind_description {
	enum kind kind;
	bool in_context; /* it must go before its context does */
	bool outlasts;	 /* teardown leaves it */
	const char *noun;
	const char *prefix; /* of generated names */
	const char *c_type; /* as it stands before a name */

	/* All these may be left out. */
	const char *maker;   /* another op than that */
	const char *checker; /* an op that teardown runs first, on the newest */
	/* Whether it went with another, so that it needs no release. */
	bool (*is_gone)(const struct object *object);
};

/* What a call does with an object. This is the caller's side of the contract. */
enum use {
	USE_OPTIONAL = 1 << 0, /* may be left out */
	USE_NULLABLE = 1 << 1, /* may be NULL, but only by saying so */
	USE_ENDS = 1 << 2,
	USE_UNIMPORTS = 1 << 3,
	/* How the result depends on the object: */
	USE_KERNEL_HOLDS = 1 << 4,  /* the kernel refuses to destroy it first */
	USE_LIBRARY_HOLDS = 1 << 5, /* the library does */
	USE_NEEDS = 1 << 6,	    /* nobody does, so the caller must not try */
	USE_BACKS = 1 << 7,	    /* likewise, for as long as the result's kernel object lives */
	USE_TWIN = 1 << 8,	    /* the result stands for the same kernel object or open file */
	/* The call may add to the object's dependencies or dependants, so text cannot be sure of
	 * them. */
	USE_REWIRES = 1 << 9,
	/* Only at run time: some devices refuse to destroy it first, and others do not mind. */
	USE_MAY_HOLD = 1 << 10,
};

#define USE_DEPENDS (USE_KERNEL_HOLDS | USE_LIBRARY_HOLDS | USE_NEEDS | USE_BACKS)

enum argument_type {
	ARGUMENT_END,
	ARGUMENT_OBJECT,
	ARGUMENT_NUMBER,
	ARGUMENT_FLAGS,
	ARGUMENT_CHOICE,
};

struct constant {
	const char *name;
	uint64_t value;
};

struct argument {
	const char *name;
	const char *alias;   /* an earlier name, which still works */
	unsigned int format; /* the first binary format that has it, if not the first of all */
	enum argument_type type;
	enum kind kind;
	unsigned int use;
	unsigned int bits;
	uint64_t fallback;
	const char *implied; /* the default in words, where it depends on other arguments */
	const struct constant *constants; /* ending in an empty row */
};

/* How the man page says that a call reports failure. */
enum convention {
	RETURNS_NOTHING,
	RETURNS_NULL_AND_ERRNO,
	RETURNS_NULL,
	RETURNS_ERRNO,
	RETURNS_FD,
	RETURNS_MINUS_ONE, /* and errno; or 0 */
	RETURNS_STATUS,
	RETURNS_FROM_KERNEL, /* the caller's own system call: a negative errno */
};

enum area {
	AREA_MR = 1 << 0,
	AREA_MW = 1 << 1,
	AREA_BUFFER = 1 << 2,
	AREA_IMPORT = 1 << 3,
	AREA_UMEM = 1 << 4,
	AREA_DMABUF = 1 << 5,
	AREA_DRM = 1 << 6,
	AREA_QUEUE = 1 << 7,
	AREA_ALL = (1 << 8) - 1,
	AREA_VERBS = AREA_ALL & ~AREA_DRM,
	AREA_PYTHON = 1 << 8, /* it needs a build that embeds Python, and so is no part of `all` */
	AREA_CM = 1 << 9,     /* its objects mix with no others, so nor is this */
	AREA_THREADS = 1 << 10, /* of no op: the generator spreads the others' calls over threads */
};

struct step;

struct op {
	const char *name;
	unsigned int number;
	const char *summary;
	unsigned int areas;	     /* the targets that generate it */
	uint64_t needs, lacks;	     /* capabilities that a provider must have, and must not */
	const struct provider *only; /* whose direct verb it is, or NULL */
	const char *reaches; /* ops whose calls it makes, so that known findings' rules hold */
	enum kind makes;
	enum convention convention;
	bool unsettles; /* after it, any call may fail */
	struct argument arguments[MAX_ARGUMENTS + 1];
	/* The call in a reproducer, in C or Python; see fuzz/repro/template.h. */
	const char *source;
	const char *imports;		/* lines of Python that it needs beyond the prelude */
	void (*run)(struct step *step); /* NULL if the library that was built lacks the call */
};

#define OP(function, ...) NAMED_OP(function, #function, __VA_ARGS__)
#define NAMED_OP(identifier, text, ...)                                         \
	static const struct op op_##identifier = { .name = text, __VA_ARGS__ }; \
	static const struct op *const op_entry_##identifier                     \
		__attribute__((used, section("verbsfuzz_ops"))) = &op_##identifier

/* Describes a kind of variable, beside its ops. */
#define KIND(name, ...)                                                                  \
	static const struct kind_description kind_##name = { KIND_##name, __VA_ARGS__ }; \
	static const struct kind_description *const kind_entry_##name                    \
		__attribute__((used, section("verbsfuzz_kinds"))) = &kind_##name

#define OBJECT(text, what, how)                                                            \
	{                                                                                  \
		.name = (text), .type = ARGUMENT_OBJECT, .kind = KIND_##what, .use = (how) \
	}
/* An optional one that an op of format 1 has gained since. */
#define LATER_OBJECT(text, what, how)                                                      \
	{                                                                                  \
		.name = (text), .format = 2, .type = ARGUMENT_OBJECT, .kind = KIND_##what, \
		.use = USE_OPTIONAL | (how)                                                \
	}
#define NUMBER(text, width, usual)                                                            \
	{                                                                                     \
		.name = (text), .type = ARGUMENT_NUMBER, .bits = (width), .fallback = (usual) \
	}
#define IMPLIED(text, width, words)                                                          \
	{                                                                                    \
		.name = (text), .type = ARGUMENT_NUMBER, .bits = (width), .implied = (words) \
	}
#define FLAGS(text, width, names, usual)                                                       \
	{                                                                                      \
		.name = (text), .type = ARGUMENT_FLAGS, .bits = (width), .constants = (names), \
		.fallback = (usual)                                                            \
	}
#define CHOICE(text, width, names, usual)                                                       \
	{                                                                                       \
		.name = (text), .type = ARGUMENT_CHOICE, .bits = (width), .constants = (names), \
		.fallback = (usual)                                                             \
	}
#define DEVICE_ARGUMENT                                                           \
	{                                                                         \
		.name = "device", .format = 2, .type = ARGUMENT_NUMBER, .bits = 1 \
	}
static_assert(MAX_DEVICES == 2, "the argument that chooses a device has one bit");
#define CONSTANTS(...) ((const struct constant[]){ __VA_ARGS__, {} })

extern struct kind_description kinds[KIND_COUNT];

/* NULL if there is none. Names are matched without regard to case. */
const struct op *op_by_number(unsigned int number);
const struct op *op_by_name(const char *name);
/* -1 if there is none. */
int op_argument_index(const struct op *op, const char *name);
/* The op after @op in order of number; the first, after NULL. */
const struct op *op_next(const struct op *op);

const struct op *kind_maker(enum kind kind);
const struct op *kind_destroyer(enum kind kind);
const struct op *kind_checker(enum kind kind);
const struct op *kind_unimporter(enum kind kind);

static inline bool op_suits(const struct op *op, const struct provider *provider)
{
	return provider_has(provider, op->needs) && !(provider->capabilities & op->lacks) &&
	       (!op->only || op->only == provider);
}

static inline uint64_t argument_mask(const struct argument *argument)
{
	return argument->bits < 64 ? BIT(argument->bits) - 1 : UINT64_MAX;
}

#define for_each_op(op) for (const struct op *(op) = op_next(NULL); (op); (op) = op_next(op))
#define for_each_argument(i, op) for (unsigned int(i) = 0; (op)->arguments[i].type; (i)++)

#endif
