/*
 * Turns stacks of addresses into stacks of the profile's frames. Each distinct
 * address gets its name from the symbol tables here, so the stacks read well
 * even if they never go through symbolize.
 */
#pragma once

#include "stacks.h"
#include "verify.h"

/*
 * `to` maps each node of stacks->tree to the profile's, or to PROFILE_NONE.
 * This fills it in for the descendants of the nodes that are mapped already.
 */
void frames_convert(struct collapse *c, const struct perf_options *options,
		    const struct data_stacks *stacks,
		    const struct data_verifier *verifier, uint32_t *to);
