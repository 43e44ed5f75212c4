/* The report of macOS `sample`. */
#pragma once

#include "lib/collapse/collapse.h"

struct sample_options {
	bool modules, wall, processes;
	const char *program; /* whose process gets no frame; or NULL */
};

/* A collapser's parse function; `arg` is a struct sample_options. */
bool sample_parse(struct collapse *c, struct reader *in, void *arg);
