/* Two profiles as one differential profile. */
#pragma once

#include "runs.h"

static inline uint64_t side_weight(const struct tree *tree, uint32_t node,
				   enum side side)
{
	return side == BEFORE ? tree->before[node] : tree->nodes[node].self;
}

/*
 * Normalizes names so that the sides match: removes marks such as "_[k]" that
 * only one side has, and with `strip_hex` addresses.
 */
void pair_align(struct runs *runs, bool strip_hex);
/*
 * Fills the empty `pair` with each side's mean. With one run a side, that uses
 * the runs up. False, reported, on overflow.
 */
bool pair_join(struct profile *pair, struct runs *runs);

/* Scales the earlier weights to the total of the later ones. */
void pair_normalize(struct profile *pair);
/*
 * Fills the empty `rest` with what each stack gained, and warns of what stacks
 * lost. False, reported, when none gained.
 */
bool pair_subtract(const struct profile *pair, struct profile *rest);

/* The offset of the first "0x" number in a name, not as in "1920x1080", or
 * SPAN_NONE. */
size_t find_hex(struct span name);
