/*
 * The weights of one function's lines, and of the lines inlined into it. A
 * stack counts in `self` for the line where it ends, and once in `total` for
 * each line that it passes through.
 */
#pragma once

#include "lib/annotate/lines.h"
#include "lib/profile/functions.h"

struct tally {
	struct sum sum;
	uint32_t until; /* private: the end of the subtree last counted */
};

/* Adds a call, of those from `call` up to `end` in depth-first order. */
static inline void tally_add(struct tally *tally, const uint64_t *weights,
			     uint32_t call, uint32_t end)
{
	tally->sum.self += weights[call + 1] - weights[call];
	if (call >= tally->until) {
		tally->sum.total += weights[end] - weights[call];
		tally->until = end;
	}
}

struct listing {
	const struct lines *lines;
	uint32_t function;
	struct tally whole;
	struct tally *of_line, *of_part;
	/*
	 * The lines with weight. A part's are together and in order. The
	 * function's own parts come first, and heavier before lighter.
	 */
	struct ids order;
	/* Private. */
	uint32_t *visits, visit;
};

void listing_init(struct listing *listing, const struct lines *lines);
void listing_deinit(struct listing *listing);
/* Replaces the contents. `weights` is laid out as lines.weights is. */
void listing_weigh(struct listing *listing, uint32_t function,
		   const uint64_t *weights);
