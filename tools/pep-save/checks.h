/* What can be known to go wrong with outputs before any work is spent on them.
 */
#pragma once

#include "lib/cli/options.h"

#include <stdint.h>

struct checks {
	struct strings inputs; /* "-" is standard input */
	const char *raw;       /* a further output, for a recording; or NULL */
	bool svg;	       /* the first output is a graph */
};

/* Reports the first problem, and returns the exit status. Changes no file. */
int checks_run(const struct checks *checks, const struct files *files,
	       uint64_t run);
/*
 * "app.svg" becomes "app.2.svg" for run 2. Run 0, and a stream, keep the name.
 * The caller frees it.
 */
char *checks_number(const char *path, uint64_t run);
