/*
 * A trace, as Chrome's Performance panel saves it. Among its events, each
 * run of a profiler has one "Profile" and many "ProfileChunk".
 */
#pragma once

#include "run.h"

/* Each of the trace's runs starts as a copy of the empty `blank`. */
bool trace_collapse(struct collapse *c, const struct run *blank,
		    const json_t *events);
