/* The CPU time that the recorded processes had used, at a series of moments. */
#pragma once

#include "lib/base/buf.h"

#define USAGE_POINTS 1000

/* Zeroed, it is empty. Times are in milliseconds, and CPU in nanoseconds. */
struct usage {
	struct usage_point {
		uint64_t time, cpu;
	} at[USAGE_POINTS];
	size_t len;
	/* Times count from the program's start, or else from `idle_until`. */
	bool from_start;
	uint64_t idle_until; /* the first sample came after this */
	uint64_t least_gap;
};

/* Notes a moment, unless it is too near the last. Old ones are thinned out. */
void usage_note(struct usage *usage, struct usage_point now);
/*
 * Appends how many samples were due at that rate by each moment, up to `end`,
 * as folded-check --expect takes it.
 */
void usage_format(const struct usage *usage, struct usage_point end,
		  uint64_t rate, struct buf *out);
