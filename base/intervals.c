/* A treap. A node's priority is a hash of its address, which also orders equal starts. */
#include "base/intervals.h"

static bool precedes(const struct interval *one, const struct interval *other)
{
	return one->start != other->start ? one->start < other->start :
					    (uintptr_t)one < (uintptr_t)other;
}

static uint64_t priority(const struct interval *node)
{
	return hash_mix(hash_mix(0, (uintptr_t)node), 0);
}

static struct interval *refresh(struct interval *node)
{
	node->last_end = node->end;
	for (int side = 0; side < 2; side++)
		if (node->below[side])
			node->last_end = MAX(node->last_end, node->below[side]->last_end);
	return node;
}

static struct interval *insert(struct interval *top, struct interval *node)
{
	struct interval *child;
	bool side;

	if (!top)
		return node;
	side = precedes(top, node);
	child = top->below[side] = insert(top->below[side], node);
	if (priority(child) <= priority(top))
		return refresh(top);
	top->below[side] = child->below[!side];
	child->below[!side] = refresh(top);
	return refresh(child);
}

void intervals_add(struct intervals *tree, struct interval *node, uint64_t start, uint64_t end)
{
	*node = (struct interval){ start, end, end };
	tree->root = insert(tree->root, node);
}

static struct interval *join(struct interval *low, struct interval *high)
{
	if (!low || !high)
		return low ?: high;
	if (priority(low) > priority(high)) {
		low->below[1] = join(low->below[1], high);
		return refresh(low);
	}
	high->below[0] = join(low, high->below[0]);
	return refresh(high);
}

static struct interval *without(struct interval *top, struct interval *node)
{
	bool side = precedes(top, node);

	if (top == node)
		return join(top->below[0], top->below[1]);
	top->below[side] = without(top->below[side], node);
	return refresh(top);
}

void intervals_remove(struct intervals *tree, struct interval *node)
{
	tree->root = without(tree->root, node);
	node->below[0] = node->below[1] = NULL;
}

static struct interval *search(struct interval *top, uint64_t start, uint64_t end,
			       const struct interval *previous)
{
	for (; top && top->last_end > start; top = top->below[1]) {
		struct interval *found;

		if (previous && !precedes(previous, top))
			continue;
		found = search(top->below[0], start, end, previous);
		if (found || top->start >= end)
			return found;
		if (top->end > start)
			return top;
	}
	return NULL;
}

struct interval *intervals_next(const struct intervals *tree, uint64_t start, uint64_t end,
				const struct interval *previous)
{
	return search(tree->root, start, end, previous);
}
