/*
 * A profile, indexed so that no key has to rebuild a tree. Choosing a span of
 * time or some threads changes only weights, each set when it is next needed.
 */
#pragma once

#include "lib/annotate/lines.h"
#include "lib/profile/functions.h"
#include "stacks.h"

/* A top-down box that has no box of the same function above it. */
struct call {
	uint32_t function;
	struct run run;
};

struct function {
	uint32_t frame;	  /* the heaviest of its frames, for the colour */
	uint32_t located; /* one of its frames in the profile as it was read */
};

/* The samples that count. */
struct choice {
	uint64_t from, to;     /* nanoseconds; `to` is 0 for all the time */
	bool *threads;	       /* by thread; all are false for all threads */
	uint32_t thread_count; /* how many are true */
};

struct data {
	const struct profile *profile; /* as it was read, with lines */
	struct lines lines;
	struct profile named; /* the same stacks, with one frame for a name */
	struct strtab names;  /* of the functions */
	struct function *functions;
	uint32_t *function_of; /* by frame of `named` */
	struct call *calls;    /* from left to right, callers first */
	uint32_t call_count;
	uint64_t length; /* of the time line in nanoseconds; 0 with no times */
	struct choice choice;
	unsigned version; /* grows when the choice changes */
	struct layout layout;
	/* Private. */
	struct stacks down, up;
	uint32_t *jumps, *up_order, *stack_of_sample, *function_of_stack;
	uint64_t *weights, *line_weights;
	struct sum *sums;
	unsigned up_version, sums_version, lines_version;
};

/* The profile's samples must be in order of time. It must outlive the data. */
void data_init(struct data *data, const struct profile *profile);
void data_deinit(struct data *data);

/* Call this after changing `choice`. */
void data_choose(struct data *data);
void data_forget_threads(struct data *data);
/* The index of the first sample after the span. */
size_t data_end_of_choice(const struct data *data);
/* The index of the first sample at or after a time. */
size_t data_sample_at(const struct data *data, uint64_t time);

static inline bool data_has_thread(const struct data *data, uint32_t thread)
{
	return !data->choice.thread_count || data->choice.threads[thread];
}

/* These have the chosen samples' weights, until the choice changes. */
const struct stacks *data_stacks(struct data *data, bool bottom_up);
/* By function. */
const struct sum *data_sums(struct data *data);
/* For listing_weigh. */
const uint64_t *data_line_weights(struct data *data);
uint64_t data_total(const struct data *data);

/* The box of a function in the first row of the bottom-up graph, if any. */
bool data_find_leaf(const struct data *data, uint32_t function,
		    struct run *run);
