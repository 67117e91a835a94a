/*
 * The caller's side of the contract under threads.
 *
 * For as long as it is in flight, a call *borrows* its arguments and all that those depend on. Two
 * calls may overlap unless their borrows conflict.
 */
#ifndef FUZZ_EXECUTOR_BORROWS_H
#define FUZZ_EXECUTOR_BORROWS_H

#include "fuzz/executor/model.h"

#define MAX_BORROWS 32

enum borrow_mode {
	BORROW_SHARED,
	BORROW_WORKING, /* beside those that only share it */
	BORROW_EXCLUSIVE,
};

struct borrows {
	enum sharing sharing;
	size_t count;
	bool is_serialised; /* by the caller's promise */
	struct borrow {
		struct resource *resource;
		enum borrow_mode mode;
	} all[MAX_BORROWS];
};

/* By what the program holds now. */
void borrows_of(struct borrows *borrows, const struct call *call);
bool borrows_conflict(const struct borrows *one, const struct borrows *other);

#endif
