/* What the readers of pprof's dialects share. */
#pragma once

#include "lib/collapse/mapping.h"

/* One run, over all its inputs. */
struct pprof {
	struct collapse *c;
	struct reader *in;
	bool all_frames, mark_inlined;
	bool addresses; /* locate named frames by address, not by line */
};

/* One of the values that each sample has: "inuse_space" in "bytes". */
struct sample_type {
	struct span name, unit;
};

/*
 * Sets *chosen to the type that --weight names, if it was given, and declares
 * that type's unit. Fails when there is no such type, or when earlier inputs
 * counted another.
 */
bool pprof_choose(struct pprof *pprof, const struct sample_type *types,
		  size_t count, size_t *chosen);
