/* Lists whose nodes lie inside their items. Zeroed memory is an empty list, or an unlisted node. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/util.h"

struct list_node {
	struct list_node *next, **link;
};

struct list {
	struct list_node *first;
};

/* @link is a list's `first`, or a node's `next`. */
static inline void list_insert(struct list_node **link, struct list_node *node)
{
	*node = (struct list_node){ *link, link };
	if (node->next)
		node->next->link = &node->next;
	*link = node;
}

static inline void list_add(struct list *list, struct list_node *node)
{
	list_insert(&list->first, node);
}

static inline void list_remove(const struct list_node *node)
{
	*node->link = node->next;
	if (node->next)
		node->next->link = node->link;
}

#define LIST_ITEM(pointer, type) ((pointer) ? CONTAINER_OF(pointer, type, node) : NULL)

/* Declares @item, whose @type has a `node`. The loop may remove the item that it stands on. */
#define for_each_listed(item, type, list)                            \
	for (type * (item) = LIST_ITEM((list)->first, type); (item); \
	     (item) = LIST_ITEM((item)->node.next, type))

#endif
