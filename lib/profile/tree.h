/* A tree by itself, for code that holds stacks or samples outside a profile. */
#pragma once

#include "lib/profile/profile.h"

/* A tree of the root alone; `paired` gives it `before`. */
void tree_init(struct tree *tree, bool paired);
void tree_deinit(struct tree *tree);
/*
 * Lists a sample, and adds its weight to nothing. Where `step` is set, it
 * coarsens the times once they pass TIMES_LIMIT.
 */
void tree_push_sample(struct tree *tree, struct sample sample);
/* The same for all the samples of `from`, which may lose them. */
void tree_take_samples(struct tree *tree, struct tree *from);
