/* V8's .cpuprofile: a call tree, and samples that name its nodes. */
#pragma once

#include "lib/collapse/collapse.h"

struct cpuprofile_options {
	bool sources;
};

/* A collapser's parse function; `arg` is a struct cpuprofile_options. */
bool cpuprofile_parse(struct collapse *c, struct reader *in, void *arg);
