/*
 * The executor's own model of memory keys: what each may reach, going only by the calls that were
 * made and by the verbs' rules. It shares nothing with the fake kernel's, so it judges a real
 * device in the same way. A key that has ended is kept, so that it can be tried again.
 */
#ifndef FUZZ_EXECUTOR_KEYS_H
#define FUZZ_EXECUTOR_KEYS_H

#include "fuzz/executor/store.h"

struct key {
	uint32_t value, local_value;
	const struct resource *pd;
	uint64_t iova, length;
	unsigned int access;
	struct store *store;
	uint64_t offset;	   /* of its first byte, in the store */
	const struct key *under;   /* of a window: its MR's key */
	const struct resource *qp; /* of a type 2 window: the only one that it works through */
	bool obscure;		   /* what it reaches is not known, so it is never used */

	/* Set by key_add() */
	bool alive;
	unsigned int device; /* on any other, its value means something else */
	int since;	     /* the call that pinned its pages */
	const char *maker;
	struct key *older;
};

/* One use of a key, as the QP that checks it sees it. */
struct key_use {
	struct key *key;
	const struct resource *pd, *qp;
	uint64_t address, length;
	unsigned int right; /* an access flag; 0 to read locally */
};

struct key *key_add(const struct key *key);
/* Accepts NULL. */
void key_end(struct key *key);
/* The newest; the rest follow by `older`. */
struct key *keys_newest(void);

/* The finding, if the device does not refuse; FINDING_NONE if it need not. */
enum finding_kind key_objection(const struct key_use *use);
/* Whether the device may do either. */
bool key_is_doubtful(const struct key_use *use);
/* Whether the device has given a dead key's value to a live one. */
bool key_is_reused(const struct key *key);

/* Where the use starts in the key's store. */
static inline uint64_t key_place(const struct key_use *use)
{
	return use->key->offset + (use->address - use->key->iova);
}

/* Whether the bytes that it reaches are still the store's, and not pages that it kept pinned. */
bool key_shows_store(const struct key_use *use);

#endif
