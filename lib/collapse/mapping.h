/* Frames for the addresses of a profile that lists its memory mappings. */
#pragma once

#include "lib/collapse/collapse.h"

/* A frame named by its address: "0x401136". */
uint32_t mapping_hex_frame(struct collapse *c, uint64_t address);

/* A memory mapping of a file in the profiled process. */
struct mapping {
	uint64_t start, end, offset;
	uint64_t inode; /* 0 when unknown */
	struct span path, build_id;
	uint32_t module; /* 0 until mapping_locate has made it */
};

/* The frame for an address with no name. `mapping` may be NULL. */
uint32_t mapping_unnamed(struct collapse *c, const struct mapping *mapping,
			 uint64_t address);
/* `frame` with its location. `mapping` may be NULL. */
uint32_t mapping_locate(struct collapse *c, uint32_t frame,
			struct mapping *mapping, uint64_t address);
