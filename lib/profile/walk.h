/* A profile's nodes in depth-first order, each straight before its subtree. */
#pragma once

#include "lib/profile/profile.h"

struct walk {
	uint32_t *nodes; /* all of them, from the root */
	uint32_t *sizes; /* by node: the nodes in its subtree, with itself */
};

/* `compare` orders siblings, given as nodes; with NULL any order will do. */
void walk_init(struct walk *walk, const struct profile *profile,
	       ids_compare_fn *compare, void *arg);
void walk_deinit(struct walk *walk);

/*
 * A `compare` that makes a walk independent of the order of the input. Its
 * `arg` is the profile, which must have no locations.
 */
ids_compare_fn walk_by_name;
