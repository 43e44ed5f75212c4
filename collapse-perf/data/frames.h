/*
 * Turns stacks of addresses into stacks of the profile's frames. Each distinct
 * address gets its name from the symbol tables here, so the stacks read well
 * even if they never go through symbolize.
 */
#pragma once

#include "stacks.h"
#include "verify.h"

/*
 * `to` has the profile's node for each node of stacks->tree, or PROFILE_NONE.
 * Fills it in below the nodes that it maps already. Reports a failure.
 */
bool frames_convert(struct collapse *c, const struct perf_options *options,
		    const struct data_stacks *stacks,
		    const struct data_verifier *verifier, uint32_t *to);
