/* What all the ways of making a memory region share. */
#ifndef FUZZ_OPS_MR_H
#define FUZZ_OPS_MR_H

#include "fuzz/executor/keys.h"
#include "fuzz/ops/memory.h"

/* The state of an MR's resource: what its keys may reach. */
struct registration {
	struct object *pd;
	struct span span;
	uint64_t iova;
	unsigned int access;
	bool has_dmah, was_on_demand;
	bool in_doubt; /* a failure may have left it reaching nothing */
	struct key *key;
};

/* These say what must come of it and what the kernel must be sent. False if it is to be skipped. */
bool expect_memory_mr(struct step *step, const struct registration *registration);
void expect_dmabuf_mr(struct step *step, const struct registration *registration);
bool expect_buffer_mr(struct step *step, const struct registration *registration);
/* The same as expect_dmabuf_mr(), for the registration that DMABUF_ARGUMENTS name. */
struct registration expect_dmabuf_call(struct step *step);

/* Takes the result of the call, and verifies it. */
void mr_made(struct step *step, struct ibv_mr *mr, const struct registration *registration);

/* Tells the model of keys that @mr now is as @registration says. */
void mr_set_key(struct registration *registration, const struct ibv_mr *mr);
/* NULL for an MR whose key cannot be tried safely, or that has none. */
struct key *mr_key(const struct object *mr);

#define MR_PD OBJECT("pd", PD, USE_KERNEL_HOLDS)
#define MR_ACCESS ACCESS(IBV_ACCESS_LOCAL_WRITE)
#define DMABUF_ARGUMENTS                                                      \
	MR_PD, OBJECT("fd", DMABUF, USE_NULLABLE), LENGTH, MR_ACCESS, OFFSET, \
		IMPLIED("iova", 64, "the offset")

#endif
