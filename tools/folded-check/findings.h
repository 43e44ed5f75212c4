/* The reasons not to trust a profile, in words. */
#pragma once

#include "health.h"

#include "lib/base/buf.h"

/*
 * Adds a line to `text` for each, and a warning to `records`. `call_graph` is
 * NULL unless the stacks are native.
 */
void findings_list(const struct profile *profile, const char *call_graph,
		   bool threads, struct buf *text, struct profile *records);
