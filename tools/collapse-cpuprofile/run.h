/* One run of V8's profiler on one thread: a call tree and its samples. */
#pragma once

#include "calls.h"

#include "lib/collapse/collapse.h"

/* Times are in microseconds. Zero all but `calls`. */
struct run {
	struct calls calls;
	struct json_ints samples, times;
	int64_t start, end; /* `end` is 0 when unknown */
	/* Private. */
	size_t repeated; /* its earliest samples, which another run covers */
	struct json_ints part;
};

/* The time under `key`, times 10^decimals; 0 when there is none. */
int64_t run_time(const json_t *object, const char *key, int decimals);

/* These add to the run. An array may be NULL. */
bool run_add_samples(struct run *run, const json_t *samples);
/* `deltas` are the gaps before samples, the very first one from `start`. */
bool run_add_times(struct run *run, const json_t *times, bool deltas);

/* Lowers *first to the time of the run's first sample. */
void run_find_first(const struct run *run, int64_t *first);
/*
 * Drops the samples that an earlier run of the thread overlaps. Call it on the
 * runs in order of start; *covered, at first INT64_MIN, is the last time so
 * far.
 */
void run_follow(struct run *run, int64_t *covered);
/* Adds the samples under `root`. --from and --to count from `first`. */
bool run_collapse(struct run *run, struct collapse *c, uint32_t root,
		  int64_t first);
void run_deinit(struct run *run);

/* Whether the options ask for microseconds rather than samples. */
bool run_counts_time(const struct collapse *c);
