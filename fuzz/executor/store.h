/*
 * Stores: the executor's own record of what each piece of memory holds.
 *
 * Everything that reaches the same bytes shares one store: a GEM handle, its dma-buf, their
 * mappings and the keys over them. Programs write only patterns, which have no zero byte, so a zero
 * in the record means "not known" and is never compared.
 */
#ifndef FUZZ_EXECUTOR_STORE_H
#define FUZZ_EXECUTOR_STORE_H

#include "fuzz/executor/model.h"

struct store {
	uint64_t size;
	const struct resource *owner; /* whose address, while it lives, shows the bytes */
	bool untracked;		      /* something changes them behind the record's back */
	bool lent;		      /* to work in flight, so it must stay mapped */
	bool unpinnable;	      /* its exporter may refuse to pin it */
	struct store_page *pages;
};

/* Made on first use. */
struct store *store_of(struct resource *resource);

/* Bytes that differ from place to place, from call to call, and with @turn. */
void pattern_fill(uint8_t *bytes, size_t length, unsigned int turn);

/* NULL @bytes are unknown ones. What lies past the store's end is ignored, here and below. */
void store_record(struct store *store, uint64_t offset, const uint8_t *bytes, uint64_t length);
void store_recall(const struct store *store, uint64_t offset, uint8_t *bytes, uint64_t length);
bool store_agrees(const struct store *store, uint64_t offset, const uint8_t *bytes,
		  uint64_t length);

/* From now on a device may write anywhere at any time, so every record agrees. */
void stores_forget(void);

/* The pages were unmapped, so whatever pinned them keeps other pages than the store's. */
void store_replace(struct store *store, uint64_t offset, uint64_t length);
bool store_replaced_since(const struct store *store, uint64_t offset, uint64_t length, int call);

/* Where the processor can reach the range; NULL if it cannot. */
uint8_t *store_view(const struct store *store, uint64_t offset, uint64_t length, bool writing);

#endif
