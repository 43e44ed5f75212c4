/*
 * --wall: elapsed time. Samples of a clock weigh the time that a thread runs.
 * The time from each switch out to the next switch in goes to the stack of the
 * context-switches sample that came just before, under one further frame.
 */
#pragma once

#include "stacks.h"

struct wall_thread;

/* Zero it, then set `events` and `stacks`. */
struct data_wall {
	const struct data_events *events;
	struct data_stacks *stacks;
	uint32_t clock; /* the event under which all time is counted */
	uint64_t switches,
		switch_samples;	    /* threads that left a CPU; their stacks */
	uint64_t waited, stackless; /* nanoseconds: in all, and with no stack */
	bool machine_wide;
	/* Private. */
	bool has_clock;
	uint64_t lost;
	struct map64 by_tid;
	struct wall_thread *threads;
	size_t thread_cap;
};

void wall_deinit(struct data_wall *wall);
/* What the recording's events lack for elapsed time, or NULL. */
const char *wall_check_events(struct data_wall *wall);
/* These return false when the total overflows. */
bool wall_add_sample(struct data_wall *wall, const struct data_sample *sample);
/* Follows a record of any other type, after tasks_apply. */
bool wall_apply(struct data_wall *wall, struct span record, uint64_t time);
/* Ends the waits that are still open at the time `end`. */
bool wall_finish(struct data_wall *wall, uint64_t end);
