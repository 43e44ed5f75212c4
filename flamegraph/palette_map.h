/* palette.map: the colours that --cp keeps from one run to the next. */
#pragma once

#include "lib/base/ids.h"
#include "lib/base/strtab.h"

/* A zeroed map is empty. */
struct palette_map {
	struct strtab names;
	struct ids colors;
};

void palette_map_deinit(struct palette_map *map);
/* A missing file is an empty map. Other failures are reported. */
bool palette_map_read(struct palette_map *map, const char *path);
/* Replaces the file, or reports why not and leaves it as it was. */
bool palette_map_write(const struct palette_map *map, const char *path);
/* The colour kept for a name. For a new name that is `color`, from now on. */
uint32_t palette_map_keep(struct palette_map *map, struct span name,
			  uint32_t color);
