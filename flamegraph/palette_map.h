/* palette.map: the colours that --cp keeps from one run to the next. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/strtab.h"
#include "lib/base/ids.h"

/* A zeroed map is empty. */
struct palette_map {
	struct strtab names;
	struct ids colors;
	/* Lines that give no new name a colour; they are written back. */
	struct buf others;
	uint32_t stored; /* how many of the names were in the file */
};

void palette_map_deinit(struct palette_map *map);
/* A missing file is an empty map. Other failures are reported. */
bool palette_map_read(struct palette_map *map, const char *path);
/*
 * Replaces the file if there are new names. On failure it warns, and leaves the
 * file as it was.
 */
bool palette_map_write(const struct palette_map *map, const char *path);
/* The colour kept for a name. For a new name that is `color`, from now on. */
uint32_t palette_map_keep(struct palette_map *map, struct span name,
			  uint32_t color);
