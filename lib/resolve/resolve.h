/* The steps of a run, in their order. */
#pragma once

#include "lib/resolve/target.h"

/* Names the open sites from what is on this machine, modules in parallel. */
void resolve_targets(struct targets *targets,
		     const struct resolve_options *settings);
/* Finds the inlined frames of the input that would now stand twice. */
void drop_repeated_twins(struct targets *targets);
/* One warning for each kind of problem, however many modules have it. */
void report_problems(const struct targets *targets,
		     const struct resolve_options *settings);
/*
 * Replaces each located frame with its site's functions; under --embed only
 * renames it. False, after reporting, when a stack would get too deep.
 */
bool rewrite_frames(struct profile *profile, const struct targets *targets,
		    const struct resolve_options *settings);
