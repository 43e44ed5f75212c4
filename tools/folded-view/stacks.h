/*
 * A flame graph as its stacks, from left to right. A box is a run of stacks
 * that agree up to its depth. So any box is found without visiting the others,
 * new weights need only new sums, and the bottom-up graph, which has many times
 * the boxes, takes no more memory than the top-down one.
 */
#pragma once

#include "lib/view/layout.h"

struct stacks {
	const struct box *boxes;
	const uint32_t *jumps; /* by box: an ancestor, to skip those between */
	bool reversed;	       /* each stack is read from its leaf */
	uint32_t count;
	uint32_t *leaves; /* the layout's box in which each one ends */
	uint32_t *shared; /* the frames that each shares with the one before */
	/* For each, and one more: the weight of the earlier ones, by side. */
	uint64_t *sums[2];
	uint32_t *least; /* private: the minimum of each chunk of `shared` */
};

/* A box of the graph: the stacks from `first` up to `end`. The root's depth is
 * 0. */
struct run {
	uint32_t first, end, depth;
};

/* The caller frees the result, which the stacks borrow. */
uint32_t *stacks_jumps(const struct layout *layout);
/* Orders a layout's stacks, and fills `runs` with the run of each of its boxes.
 */
void stacks_init(struct stacks *stacks, const struct layout *layout,
		 const uint32_t *jumps, struct run *runs);
/*
 * Orders the same stacks from their leaves, by keys[frame]. Returns the index
 * that each has in `from`; the caller frees that.
 */
uint32_t *stacks_init_reversed(struct stacks *stacks, const struct stacks *from,
			       const uint32_t *keys);
void stacks_deinit(struct stacks *stacks);
/* Stack i weighs weights[order[i]], or weights[i] with no `order`. */
void stacks_weigh(struct stacks *stacks, enum side side,
		  const uint64_t *weights, const uint32_t *order);

static inline uint32_t stacks_depth(const struct stacks *stacks, uint32_t stack)
{
	return stacks->boxes[stacks->leaves[stack]].depth;
}

static inline uint64_t stacks_weight(const struct stacks *stacks,
				     struct run run)
{
	return stacks->sums[AFTER][run.end] - stacks->sums[AFTER][run.first];
}

/* The box in which a stack is at `depth`, which it must reach. */
struct run stacks_run(const struct stacks *stacks, uint32_t stack,
		      uint32_t depth);
/* PROFILE_NONE for the root. */
uint32_t stacks_frame(const struct stacks *stacks, struct run run);
/* The stack that has `weight` to its left, or a part of itself too. */
uint32_t stacks_at(const struct stacks *stacks, uint64_t weight);
