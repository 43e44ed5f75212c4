/* One run of V8's profiler on one thread: a call tree and its samples. */
#pragma once

#include "calls.h"

#include "lib/codec/json.h"

/* Times are in microseconds. Zeroed, it is empty. */
struct run {
	struct calls calls;
	struct json_ints samples, times;
	struct json_ints lines; /* of the samples; may be shorter */
	int64_t start, end;	/* `end` is 0 when unknown */
	/* Private. */
	size_t repeated; /* its earliest samples, which another run covers */
	uint32_t root;
	uint64_t unknown; /* samples of nodes that it lacks */
};

/* True if a difference of two such times, in nanoseconds, fits 64 bits. */
static inline bool run_time_fits(int64_t time)
{
	return time <= INT64_MAX / 1000 && time >= -(INT64_MAX / 1000);
}

/* Sets the start, if it had none, and moves the samples so far to follow it. */
void run_set_start(struct run *run, int64_t start);
/* The time of its first sample, or INT64_MAX. */
int64_t run_first(const struct run *run);
/*
 * Drops the samples that an earlier run of the thread overlaps. Call it on the
 * runs in order of start; *covered, at first INT64_MIN, is the last time so
 * far.
 */
void run_follow(struct run *run, int64_t *covered);
/* Adds the samples under `root`. --from and --to count from `first`. */
bool run_collapse(struct run *run, struct collapse *c, uint32_t root,
		  int64_t first);

/* The gaps between samples in all runs so far, and their length. */
struct pace {
	double gaps, microseconds;
};

/* Adds the run to what c->recording says of the rate and the span. */
void run_describe(const struct run *run, struct collapse *c, int64_t first,
		  struct pace *pace);
void run_deinit(struct run *run);

/* Whether the options ask for microseconds rather than samples. */
bool run_counts_time(const struct collapse *c);
