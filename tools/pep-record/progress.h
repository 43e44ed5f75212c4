/*
 * How long a recording has run, at the right edge of a terminal's line. The
 * cursor stays where it was, since the program writes there too.
 */
#pragma once

#include <stdint.h>

/* Zeroed, it shows nothing. */
struct progress {
	uint64_t second;
	unsigned column; /* where the text that is showing starts, or 0 */
};

/* Both times are in seconds; `total` may be 0. Cheap to call often. */
void progress_show(struct progress *progress, uint64_t done, uint64_t total);
void progress_end(struct progress *progress);
