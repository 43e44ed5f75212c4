/*
 * Weights by function rather than by stack. Whether code was inlined ("_[i]")
 * or compiled ("_[j]") does not make it another function; any other mark does,
 * so the kernel's read is not the C library's.
 */
#pragma once

#include "lib/profile/profile.h"

/* A frame's name without a mark that leaves it the same function. */
struct span function_name(struct span name);
/* Leaves a profile that has no locations with one frame for each function. */
void functions_merge(struct profile *profile);

struct sum {
	uint64_t self, total;
};

enum {
	SUM_BEFORE = 1,	     /* the earlier weights of a differential profile */
	SUM_OCCURRENCES = 2, /* count a stack each time that it holds the key */
};

/*
 * Adds up weights by key. keys[node] is below `key_count`, or PROFILE_NONE to
 * count for nothing; with NULL it is the node's frame. A stack counts in `self`
 * for its last node's key, and once in `total` for each key that it holds. The
 * caller frees the result. NULL means overflow, which takes SUM_OCCURRENCES.
 */
struct sum *functions_sum(const struct profile *profile, const uint32_t *keys,
			  uint32_t key_count, unsigned flags);
