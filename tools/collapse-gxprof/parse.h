/* Gerbil's gxprof.out: a list of samples, each a list of procedures' names. */
#pragma once

#include "lib/collapse/collapse.h"

struct gxprof_options {
	bool hide_kernel;
};

/* A collapser's parse function; `arg` is a struct gxprof_options. */
bool gxprof_parse(struct collapse *c, struct reader *in, void *arg);
