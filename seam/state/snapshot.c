#include "seam/state/snapshot.h"

#include <stdlib.h>

#include "base/sanitizer.h"

/* Most of a context is zeroes, which are found in pieces of this size and take no room. */
#define PIECE_BYTES 1024

struct piece {
	char *place;
	size_t size;
	bool is_zero;
};

struct array {
	void *items;
	size_t used, capacity; /* in bytes */
};

struct snapshot {
	struct array pieces;
	struct array bytes; /* of the pieces that are not zero, in order */
	struct array blocks;
};

#define for_each_item(item, array)                                                          \
	for ((item) = (array).items; (char *)(item) < (char *)(array).items + (array).used; \
	     (item)++)

static void *append(struct array *array, size_t size)
{
	if (array->used + size > array->capacity) {
		array->capacity = 2 * (array->used + size) + 256;
		array->items = realloc(array->items, array->capacity);
		if (!array->items)
			abort();
	}
	array->used += size;
	return (char *)array->items + array->used - size;
}

struct snapshot *snapshot_new(void)
{
	struct snapshot *snapshot = calloc(1, sizeof(*snapshot));

	if (!snapshot)
		abort();
	return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
	void **block;

	if (!snapshot)
		return;
	for_each_item(block, snapshot->blocks)
		free(*block);
	free(snapshot->blocks.items);
	free(snapshot->bytes.items);
	free(snapshot->pieces.items);
	free(snapshot);
}

UNCHECKED static bool is_zero(const char *start, size_t size)
{
	char any = 0;

	for (size_t i = 0; i < size; i++)
		any = (char)(any | start[i]);
	return !any;
}

void snapshot_keep(struct snapshot *snapshot, const void *start, size_t size)
{
	struct piece *last = NULL;

	for (size_t done = 0; done < size; done += PIECE_BYTES) {
		struct piece piece = { (char *)start + done, MIN(size - done, PIECE_BYTES) };

		piece.is_zero = is_zero(piece.place, piece.size);
		if (!piece.is_zero)
			copy_unchecked(append(&snapshot->bytes, piece.size), piece.place,
				       piece.size);
		if (last && last->is_zero == piece.is_zero) {
			last->size += piece.size;
		} else {
			last = append(&snapshot->pieces, sizeof(piece));
			*last = piece;
		}
	}
}

void snapshot_keep_poison(struct snapshot *snapshot, const void *start, size_t size)
{
#if __has_feature(address_sanitizer)
	size_t scale, offset;

	__asan_get_shadow_mapping(&scale, &offset);
	snapshot_keep(snapshot, to_pointer(((uintptr_t)start >> scale) + offset),
		      align_up(size, BIT(scale)) >> scale);
#else
	(void)snapshot, (void)start, (void)size;
#endif
}

void snapshot_own(struct snapshot *snapshot, void *block)
{
	*(void **)append(&snapshot->blocks, sizeof(block)) = block;
}

void snapshot_restore(const struct snapshot *snapshot)
{
	const char *bytes = snapshot->bytes.items;
	const struct piece *piece;

	for_each_item(piece, snapshot->pieces) {
		if (piece->is_zero) {
			zero_unchecked(piece->place, piece->size);
		} else {
			copy_unchecked(piece->place, bytes, piece->size);
			bytes += piece->size;
		}
	}
}
