/* The CPU time that a recording has no samples for. */
#pragma once

#include "lib/io/writer.h"
#include "lib/profile/profile.h"

/* How many samples were due by each of some times after the first sample. */
struct expectation {
	struct due {
		uint64_t time, samples; /* `time` is UINT64_MAX for the end */
	} * at;
	size_t len, cap;
};

/* An option's setter, for "1200" or, with seconds, "0.1:99,0.2:201". */
const char *expectation_parse(void *expectation, const char *text);
/* Writes the stack [unsampled] and its times, if a real share is missing. */
void unsampled_write(const struct profile *profile,
		     const struct expectation *expected, struct writer *out);
