/* A tree by itself, for code that holds stacks or samples outside a profile. */
#pragma once

#include "lib/profile/times.h"

/* A tree of the root alone; `paired` gives it `before`. */
void tree_init(struct tree *tree, bool paired);
void tree_deinit(struct tree *tree);
/*
 * Makes room for another sample. Where `step` is set, it coarsens the times
 * once they pass TIMES_LIMIT.
 */
void tree_make_room(struct tree *tree);

/* Lists a sample, and adds its weight to nothing. */
static inline void tree_push_sample(struct tree *tree, struct sample sample)
{
	if (tree->sample_count >= tree->sample_cap ||
	    tree->sample_count >= TIMES_LIMIT)
		tree_make_room(tree);
	tree->samples[tree->sample_count++] = sample;
}

/* The same for all the samples of `from`, which may lose them. */
void tree_take_samples(struct tree *tree, struct tree *from);
