/* Warnings about what a perf.data lacks. */
#pragma once

#include "collapse-perf/data/replay.h"

/* Lost and throttled samples, and waits with no stack. */
void report_gaps(struct collapse *c, const struct replay *replay);

struct weights {
	uint64_t all, truncated;
};

struct weights report_weights(struct profile *profile);
/* The share that missed its root, of what was added since `earlier`. */
void report_truncated(struct collapse *c, const struct replay *replay,
		      struct weights earlier);
