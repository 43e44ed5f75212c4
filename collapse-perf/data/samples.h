/*
 * Turns sample records into whole samples: one for each event of a group that
 * was read together, and with the user frames that a later record brings.
 */
#pragma once

#include "wall.h"

#define OVERFLOW "the periods add up to more than 2^64 - 1"

/* Zero it, then set `events` and `stacks`. */
struct data_samples {
	const struct data_events *events;
	struct data_stacks *stacks;
	struct data_wall *wall; /* NULL without --wall */
	uint64_t unfinished;	/* samples whose user frames never came */
	/* Private. */
	struct map64 by_counter, by_tid;
	uint64_t *counts;
	struct waiting *waiting;
	size_t count_cap, waiting_cap;
	struct buf chain;
};

/* Each returns what is wrong, or NULL. */
const char *samples_add(struct data_samples *samples,
			const struct data_sample *sample);
/* Takes a RECORD_DEFERRED_CHAIN. */
const char *samples_add_user_chain(struct data_samples *samples,
				   struct span record);
const char *samples_finish(struct data_samples *samples);
void samples_deinit(struct data_samples *samples);
