/* How much of a profile is cut short or unnamed. */
#pragma once

#include "lib/profile/profile.h"

struct health_options {
	bool native; /* the stacks are of machine code, walked by a profiler */
	bool guess_roots; /* and it does not mark those that it cut short */
	bool threads; /* the first frame of each is the name of its thread */
};

/* The stack for CPU time that no sample covers. */
#define UNSAMPLED "[unsampled]"

/* All are weights. The first three stay 0 without `guess_roots`. */
struct health {
	uint64_t cut;	   /* of stacks that reach no entry point */
	uint64_t too_deep; /* the part of `cut` that is at perf's depth limit */
	uint64_t single;   /* of stacks with only one machine frame */
	uint64_t truncated; /* of stacks under "[truncated]" */
	uint64_t unsampled;
	uint64_t unnamed; /* of stacks whose running function has no name */
	/* The largest part of `unnamed`: "libz.so.1", or "" if not known. */
	struct span module;
};

/* `module` lasts as long as the profile. */
struct health health_measure(const struct profile *profile,
			     struct health_options options);
