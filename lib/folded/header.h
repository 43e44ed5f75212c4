/* Private to the folded reader and writer: records, to and from a profile. */
#pragma once

#include "lib/folded/times.h"

/* What the records of one input have said. */
struct folded_header {
	bool has_unit, has_sampling;
	bool one_count; /* although every stack may end in a number */
	struct recording recording;
	struct pending_times *times; /* NULL to pass over them */
};

/* Applies a line that starts with "# ". False after reporting a failure. */
bool folded_header_read(struct folded_header *header, struct profile *profile,
			struct reader *in, struct span line, unsigned flags);
/* `live` says for each frame whether a stack with weight holds it. */
void folded_header_write(const struct profile *profile, const bool *live,
			 struct writer *out, unsigned flags);

/* True for a profile of one count whose stacks all end in a number. */
bool folded_looks_differential(const struct profile *profile);
