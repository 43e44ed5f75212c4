/* samply's profiles: the Firefox Profiler's "processed" JSON. */
#pragma once

#include "lib/collapse/collapse.h"

struct samply_options {
	const char *syms;    /* NULL: look beside the profile */
	const char *program; /* whose processes get no frame; or NULL */
	bool attached;	     /* the inputs are of one run of pep-record --pid */
	bool pid, tid, kernel, jit, processes, after_exec, wall;
};

/* A collapser's parse function; `arg` is a struct samply_options. */
bool samply_parse(struct collapse *c, struct reader *in, void *arg);
