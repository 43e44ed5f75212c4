/* The "# times" records of folded stacks. */
#pragma once

#include "lib/folded/folded.h"

/* Samples whose stacks may be yet to come. Zeroed, it is empty. */
struct pending_times {
	struct tree tree; /* only samples, whose `node` is an index of an id */
	struct map64 ids;
	uint64_t total;
	unsigned decimals; /* of the weights */
};

/* Adds a record, or reports it as damaged. False after reporting a failure. */
bool times_read(struct pending_times *pending, struct profile *profile,
		struct reader *in, const struct folded_record *record);
/*
 * Gives the samples to their stacks, which must still have their tags, and
 * warns, after "name: ", of what does not fit. Frees `pending`.
 */
void times_match(struct pending_times *pending, struct profile *profile,
		 const char *name);
void times_discard(struct pending_times *pending);

/* The samples may be in any order. Fits `tree.step` to them. */
void times_write(struct profile *profile, struct writer *out);
/* For each node, the id of its stack in these records. The caller frees it. */
uint64_t *times_stack_ids(const struct profile *profile);
