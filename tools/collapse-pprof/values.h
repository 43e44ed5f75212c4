/*
 * The numbers of pprof's text profiles: what the header says of them, and the
 * weight of a row once its sampling is corrected.
 */
#pragma once

#include "pprof.h"

enum values_kind {
	VALUES_HEAP,	   /* "1: 128 [4: 512] @" */
	VALUES_CONTENTION, /* "CYCLES COUNT @" */
	VALUES_COUNT,	   /* "3 @", as in Go's goroutine profile */
};

enum heap_sampling {
	HEAP_EXACT,
	HEAP_POISSON,
	HEAP_UNIFORM, /* tcmalloc before heap_v2 */
};

struct values {
	enum values_kind kind;
	size_t type;
	enum heap_sampling sampling;
	uint64_t rate; /* mean bytes between samples; or cycles a second */
	uint64_t period;
	uint64_t rows, common; /* Go's mutex rows, and their numbers' GCD */
	bool may_be_old;       /* its source lines fit a Go before 1.20 */
	/* Totals before scaling: the header's, and the sum of the rows. */
	uint64_t promised, seen;
};

bool values_is_header(struct span line);
/*
 * Reads the header and chooses the sample type. `has_map` tells tcmalloc's
 * "heap/N" from Go's, which is sampled in another way.
 */
bool values_init(struct values *values, struct pprof *pprof, struct span header,
		 bool has_map);
/* Looks ahead at the rows of Go's mutex profile, to see if they are scaled. */
void values_survey_mutex(struct values *values, struct span text);
/* Takes a line such as "cycles/second = 2400000000". False for any other. */
bool values_setting(struct values *values, struct span line);
/* Reads what stands before a row's "@". False if that is malformed. */
bool values_weigh(struct values *values, struct span numbers, uint64_t *weight);
/* Warns of rows that are missing, and of anything that had to be assumed. */
void values_finish(const struct values *values, struct reader *in);
