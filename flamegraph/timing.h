/* A profile's samples by thread, and the stretch of time that each stands for.
 */
#pragma once

#include "lib/profile/times.h"

struct lane {
	uint32_t thread;
	size_t from, to; /* its samples, in `order` */
};

/* Zeroed, or for a profile with no times, it has no lanes. */
struct timing {
	uint32_t *order;    /* indexes of samples: by lane, and then by time */
	struct lane *lanes; /* in order of process id, thread id and name */
	uint32_t lane_count;
	double interval; /* the usual nanoseconds between two samples */
	double tick; /* nanoseconds for each step of weight; 0 if it is no time
		      */
};

/* It holds as long as the profile keeps its samples, whatever their stacks. */
void timing_init(struct timing *timing, const struct profile *profile);
void timing_deinit(struct timing *timing);

/* Where a sample is drawn, in nanoseconds. Those of a lane never overlap. */
struct stretch {
	double begin, end;
};

/* By position in `order`. The caller frees it. */
struct stretch *timing_stretches(const struct timing *timing,
				 const struct profile *profile);
