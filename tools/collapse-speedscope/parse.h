/* speedscope's JSON: shared frames, and profiles that are sampled or evented.
 */
#pragma once

#include "lib/collapse/collapse.h"

struct speedscope_options {
	uint64_t profile; /* from 1; 0 for all */
	bool sources;
};

/* A collapser's parse function; `arg` is a struct speedscope_options. */
bool speedscope_parse(struct collapse *c, struct reader *in, void *arg);
