/* The threads of a pool, which differ only in a final number. */
#pragma once

#include "lib/base/span.h"

/* "pool-1-thread" for "pool-1-thread-7". */
static inline struct span name_of_pool(struct span thread)
{
	size_t dash = span_find_last(thread, '-');

	if (dash && dash != SPAN_NONE &&
	    span_is_digits(span_from(thread, dash + 1)))
		thread.len = dash;
	return thread;
}
