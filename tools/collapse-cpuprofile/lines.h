/*
 * Source lines, for --locations. V8 gives each node the first line of its
 * function, and says on which lines its own samples fell: in a trace for each
 * sample, and in a .cpuprofile only as sums.
 */
#pragma once

#include "calls.h"

/* `frame` at a line of the script at `url`. */
uint32_t lines_locate(struct profile *profile, struct buf *scratch,
		      uint32_t frame, struct span url, uint64_t line);
/* The call's stack, with its leaf at that line if the line is known. */
uint32_t lines_leaf(struct profile *profile, const struct call *call,
		    int64_t line);
/*
 * The line for the next of the call's `samples` samples. Over all of them, each
 * line gets its share of the ticks. 0 if the call has none.
 */
int64_t lines_deal(const struct calls *calls, struct call *call);
/* How many of the call's hits the lines up to and with `tick` have. */
uint64_t lines_share(const struct calls *calls, const struct call *call,
		     uint32_t tick);
