/* Runs the collapser that reads an input, as a child. */
#pragma once

#include "lib/folded/folded.h"
#include "lib/load/input.h"

/* The options of collapse(7) to pass on, as they were given. */
struct collapser_options {
	const char *weight, *from, *to, *nthreads;
	bool no_threads, idle, no_demangle, verbose;
	bool time_order, times, times_if_any;
	int meta, locations; /* 1, 0, or -1 if not given */
	/* Add the options with which pep-profile reads each format. */
	bool defaults;
};

#define COLLAPSER_NO_OPTIONS                                                   \
	{                                                                      \
		.meta = -1, .locations = -1                                    \
	}

/*
 * Collapses inputs of one format, which is not folded stacks, to standard
 * output. Only a single input may be piped. Returns an exit status.
 */
int collapser_print(const struct collapser_options *options,
		    struct input *inputs, size_t count);
/*
 * Adds an input to `sum`. Folded stacks, and input of unknown format, are read
 * as they are. Returns an exit status.
 */
int collapser_add(const struct collapser_options *options, struct input *input,
		  struct folded_inputs *sum);
