/* The dumps of one input, in either syntax: their times and their warnings. */
#pragma once

#include "date.h"
#include "thread.h"

/* Set `thread`, and zero the rest. */
struct dumps {
	struct thread *thread;
	uint64_t time; /* of the current dump: nanoseconds after the first */
	/* Private. */
	uint64_t first_date, threads, count, undated;
	bool dated;
};

/* Starts a dump. `date` is from date_parse, or 0 if it has none. */
void dumps_begin(struct dumps *dumps, uint64_t date);
/* As thread_begin. Fails if the options need a date that the dump lacks. */
bool dumps_begin_thread(struct dumps *dumps, struct span name,
			struct span details);
/* Warns of what may mislead, and fails if there was no thread. */
bool dumps_finish(struct dumps *dumps);
