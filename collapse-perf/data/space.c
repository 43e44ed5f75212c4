/*
 * A treap: a search tree by address, and a heap by random priority, which keeps
 * it shallow. A node with several users is copied before it changes.
 */
#include "space.h"

#include "lib/base/hash/hash.h"
#include "lib/base/mem.h"

struct space_node {
	struct mapping mapping; /* overlaps no other */
	struct space_node *below, *above;
	uint32_t priority, users;
};

static struct space_node *new_node(struct mapping mapping)
{
	struct space_node *node = mem_alloc(1, sizeof *node);

	node->mapping = mapping;
	/* Independent of the input, so that no file can unbalance the tree. */
	node->priority = (uint32_t)hash_u64(hash_u64((uintptr_t)node));
	node->users = 1;
	return node;
}

static struct space_node *share(struct space_node *node)
{
	if (node)
		node->users++;
	return node;
}

static void release(struct space_node *node)
{
	/* Unused nodes that still hold their `above`, linked by `below`. */
	struct space_node *waiting = NULL, *next;

	for (;;) {
		while (node && !--node->users) {
			next = node->below;
			node->below = waiting;
			waiting = node;
			node = next;
		}
		if (!waiting)
			return;
		node = waiting->above;
		next = waiting->below;
		free(waiting);
		waiting = next;
	}
}

/* Copy on write: returns the node, or a copy if it is shared. */
static struct space_node *own(struct space_node *node)
{
	struct space_node *copy;

	if (node->users == 1)
		return node;
	node->users--;
	copy = new_node(node->mapping);
	copy->priority = node->priority;
	copy->below = share(node->below);
	copy->above = share(node->above);
	return copy;
}

/* Splits and consumes a tree. A mapping across `address` is cut there. */
static void split(struct space_node *node, uint64_t address,
		  struct space_node **below, struct space_node **above)
{
	while (node) {
		node = own(node);
		if (node->mapping.start < address) {
			if (node->mapping.end > address)
				node->mapping.end = address;
			*below = node;
			below = &node->above;
			node = node->above;
		} else {
			*above = node;
			above = &node->below;
			node = node->below;
		}
	}
	*below = *above = NULL;
}

/* Joins and consumes two trees. */
static struct space_node *join(struct space_node *below,
			       struct space_node *above)
{
	struct space_node *root, **link = &root;

	while (below && above) {
		if (below->priority > above->priority) {
			*link = own(below);
			link = &(*link)->above;
			below = *link;
		} else {
			*link = own(above);
			link = &(*link)->below;
			above = *link;
		}
	}
	*link = below ? below : above;
	return root;
}

void space_deinit(struct space *space)
{
	release(space->root);
	*space = (struct space){ 0 };
}

struct space space_copy(const struct space *space)
{
	return (struct space){ share(space->root), space->version };
}

const struct mapping *space_find(const struct space *space, uint64_t address)
{
	const struct space_node *node = space->root;

	while (node) {
		if (address < node->mapping.start)
			node = node->below;
		else if (address >= node->mapping.end)
			node = node->above;
		else
			return &node->mapping;
	}
	return NULL;
}

void space_map(struct space *space, struct mapping added)
{
	const struct mapping *last = space_find(space, added.end);
	struct space_node *below, *covered, *above, *remnant = NULL;

	if (added.start == added.end)
		return;
	if (last && last->start < added.end) {
		remnant = new_node(*last);
		remnant->mapping.start = added.end;
	}
	split(space->root, added.start, &below, &above);
	split(above, added.end, &covered, &above);
	release(covered);
	space->root = join(join(below, new_node(added)), join(remnant, above));
}
