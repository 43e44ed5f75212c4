/* Two profiles as one differential profile. */
#pragma once

#include "lib/profile/profile.h"

enum side {
	BEFORE,
	AFTER,
	SIDES,
};

static inline uint64_t side_weight(const struct tree *tree, uint32_t node,
				   enum side side)
{
	return side == BEFORE ? tree->before[node] : tree->nodes[node].self;
}

/* Gives both one unit and one scale. False, reported, if they cannot have it.
 */
bool pair_agree(struct profile sides[SIDES]);
/*
 * Normalizes names so that the sides match: removes marks such as "_[k]" that
 * only one side has, and with `strip_hex` addresses.
 */
void pair_align(struct profile sides[SIDES], bool strip_hex);
/* Makes sides[AFTER] differential, with the weights of sides[BEFORE]. */
void pair_join(struct profile sides[SIDES]);

/* Scales the earlier weights to the total of the later ones. */
void pair_normalize(struct profile *pair);
/*
 * Fills the empty `rest` with what each stack gained, and warns of what stacks
 * lost. False, reported, when none gained.
 */
bool pair_subtract(const struct profile *pair, struct profile *rest);

/* The offset of the first "0x" number in a name, or SPAN_NONE. */
size_t find_hex(struct span name);
