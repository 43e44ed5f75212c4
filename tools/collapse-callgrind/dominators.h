/*
 * One function dominates another when it is on every path of calls from
 * GRAPH_TOP to that one: so it is in each of that function's stacks.
 */
#pragma once

#include "graph.h"

struct dominators {
	uint32_t *order;   /* the functions, each after its dominators */
	uint32_t *nearest; /* by function: its immediate dominator */
	/* Private: the range of each function's subtree, in preorder. */
	uint32_t *first, *size;
};

/* A cycle that nothing leads to gets a call from GRAPH_TOP first. */
void dominators_init(struct dominators *d, struct graph *graph);
void dominators_deinit(struct dominators *d);

/* A function dominates itself. */
static inline bool dominators_holds(const struct dominators *d, uint32_t above,
				    uint32_t below)
{
	return d->first[below] - d->first[above] < d->size[above];
}
