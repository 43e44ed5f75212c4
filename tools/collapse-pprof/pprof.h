/* What the readers of pprof's dialects share. */
#pragma once

#include "lib/collapse/collapse.h"

/* One run, over all its inputs. */
struct pprof {
	struct collapse *c;
	struct reader *in;
	bool all_frames;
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
/* A frame named by its address: "0x401136". */
uint32_t pprof_hex_frame(struct pprof *pprof, uint64_t address);

/* A memory mapping of a file in the profiled process. */
struct mapping {
	uint64_t start, end, offset;
	uint64_t inode; /* 0 when unknown */
	struct span path, build_id;
	uint32_t module; /* 0 until pprof_locate has made it */
};

/* The frame for an address with no name. `mapping` may be NULL. */
uint32_t pprof_unnamed(struct pprof *pprof, const struct mapping *mapping,
		       uint64_t address);
/* `frame` with its location. `mapping` may be NULL. */
uint32_t pprof_locate(struct pprof *pprof, uint32_t frame,
		      struct mapping *mapping, uint64_t address);
