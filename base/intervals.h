/*
 * Trees of intervals, whose nodes lie inside their items. Intervals may overlap, or be equal. One
 * of length 1 makes the tree a map from numbers. Zeroed memory is an empty tree.
 */
#ifndef BASE_INTERVALS_H
#define BASE_INTERVALS_H

#include "base/util.h"

struct interval {
	uint64_t start, end; /* @end is past it */
	uint64_t last_end;   /* the highest in its subtree */
	struct interval *below[2];
};

struct intervals {
	struct interval *root;
};

void intervals_add(struct intervals *tree, struct interval *node, uint64_t start, uint64_t end);
void intervals_remove(struct intervals *tree, struct interval *node);
/* In order of their starts: the next that overlaps the range, or with no @previous the first. */
struct interval *intervals_next(const struct intervals *tree, uint64_t start, uint64_t end,
				const struct interval *previous);

static inline struct interval *intervals_at(const struct intervals *tree, uint64_t point)
{
	return intervals_next(tree, point, point + 1, NULL);
}

/* Declares @node. The loop may remove the one that it stands on, but must not change its start. */
#define for_each_overlap(node, tree, start, end)                                        \
	for (struct interval * (node) = intervals_next(tree, start, end, NULL); (node); \
	     (node) = intervals_next(tree, start, end, node))

#endif
