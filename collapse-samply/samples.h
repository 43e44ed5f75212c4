/* The samples of each thread: their weights, times and root frame. */
#pragma once

#include "parse.h"
#include "stacks.h"

/* Zeroed, it may be given to samples_deinit. */
struct samples {
	bool timed; /* if set, call samples_find_first on all threads first */
	/* The rows of the processes that ended, and of those that ran on. */
	uint64_t ended_rows, running_rows;
	/* Whether any sample has CPU time, and so one without it was a wait. */
	bool has_cpu;
	bool saw_wait, saw_exec;
	/* Private. */
	struct collapse *c;
	const struct samply_options *options;
	struct stacks *stacks;
	int64_t first_time, last_time;
	uint64_t launched; /* when the program started; 0 if unknown */
	uint64_t interval; /* between samples; 0 if unknown */
	/* The columns of one thread's samples. */
	struct json_ints stack, weight, cpu, time;
	bool counts_samples;
	struct buf name, first_pid;
};

/* `stacks` and `options` are borrowed. */
void samples_init(struct samples *s, struct stacks *stacks,
		  const struct samply_options *options, const json_t *meta);
void samples_deinit(struct samples *s);
/* `table` is a thread's "samples". These report their failures. */
bool samples_survey(struct samples *s, const json_t *thread,
		    const struct columns *table);
/* Also sets the span and the lead of the recording. */
bool samples_find_first(struct samples *s, const struct columns *table);
/* The thread's other tables must be those that `stacks` reads. */
bool samples_add(struct samples *s, const json_t *thread,
		 const struct columns *table);
