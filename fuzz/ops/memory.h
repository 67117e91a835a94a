/* Ranges of memory that a call names, and what must come of registering them. */
#ifndef FUZZ_OPS_MEMORY_H
#define FUZZ_OPS_MEMORY_H

#include "fuzz/ops/compat.h"

#define BASIC_ACCESS                                                                 \
	(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | \
	 IBV_ACCESS_REMOTE_ATOMIC)

extern const struct constant access_flags[];

#define ACCESS(usual) FLAGS("access", 32, access_flags, usual)
#define LENGTH IMPLIED("length", 64, "all that follows the offset")
#define OFFSET NUMBER("offset", 64, 0)

/* The call's "offset" and "length", within one object. */
struct span {
	struct object *of; /* NULL stands for address 0, or descriptor -1 */
	uint64_t offset, length;
	char *address; /* where the process sees it, if it does */
	bool fits;
};

/* A template then has its start as $address. */
struct span span_of(struct step *step, struct object *of);
/* Says what must come of registering @span. False if the call is to be skipped. */
bool expect_pinning(struct step *step, const struct span *span, unsigned int access);
bool expect_on_demand(struct step *step, const struct span *span);
void expect_dmabuf(struct step *step, const struct span *span);
/* What holds for the access flags of every registration. */
void expect_access(struct step *step, unsigned int access);

static inline int span_fd(const struct span *span)
{
	return span->of ? span->of->fd : -1;
}

#endif
