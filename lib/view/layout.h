/* A profile as boxes from left to right: by name, or in its lines' order. */
#pragma once

#include "lib/profile/profile.h"

/* The index of a count. A one-count profile has nothing BEFORE. */
enum side {
	AFTER,
	BEFORE
};

/* One rectangle of the graph. Kept small: a large graph has millions. */
struct box {
	uint32_t frame; /* PROFILE_NONE for the root */
	uint32_t parent, depth;
	uint32_t end; /* the first box after this one's subtree */
	/* On the layout's side: the weight to its left, and its own total. */
	uint64_t start, weight;
};

/* A box's weights in a differential graph, indexed by side. */
struct counts {
	uint64_t total[2], self[2];
};

/* A stack with weight of its own: one line of the input, once merged. */
struct step {
	uint32_t box, node;
	uint64_t weight[2];
};

struct layout {
	struct box *boxes; /* in preorder, from the root */
	uint32_t box_count;
	struct counts *counts; /* by box; NULL unless differential */
	struct step *steps;    /* from left to right */
	size_t step_count;
	enum side side;
	/* Private. */
	size_t box_cap, step_cap;
	uint64_t cursor; /* the weight placed so far */
};

/* The next box in preorder. Without `enter`, it skips this one's subtree. */
static inline uint32_t layout_next(const struct layout *layout, uint32_t box,
				   bool enter)
{
	uint32_t end = layout->boxes[box].end;

	/* Even a walk that enters will come to that far-off box. */
	__builtin_prefetch(&layout->boxes[end]);
	return enter ? box + 1 : end;
}

/* All frames in byte order of their names. The caller frees it. */
uint32_t *layout_sort_frames(const struct profile *profile);
/* `sorted` is from layout_sort_frames; `side` gives the widths. */
void layout_init(struct layout *layout, const struct profile *profile,
		 const uint32_t *sorted, enum side side);
void layout_deinit(struct layout *layout);

/*
 * The weight of one sample, for change_beyond_noise. Where the input does not
 * say, it is at most that of the lightest stack, and a profile that weighs
 * `whole` is taken to have a thousand or more.
 */
double layout_sample_weight(const struct layout *layout,
			    const struct profile *profile, uint64_t whole);

/* The weight of rank `limit` from the largest, or 0. */
uint64_t layout_cutoff(const uint64_t *weights, size_t count, size_t limit);
