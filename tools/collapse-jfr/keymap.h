/*
 * A map from a constant's key to an index. Most keys count up from 1, and those
 * are kept in an array, which is smaller and faster than a hash table. Zeroed,
 * it is empty.
 */
#pragma once

#include "lib/base/hash/map64.h"
#include "lib/base/ids.h"

struct keymap {
	struct ids small; /* by key: its value plus 1, or 0 */
	struct map64 others;
	size_t count;
};

static inline void keymap_deinit(struct keymap *map)
{
	ids_deinit(&map->small);
	map64_deinit(&map->others);
}

static inline bool keymap_get(const struct keymap *map, uint64_t key,
			      uint32_t *value)
{
	if (key >= map->small.len || !map->small.at[key])
		return map64_get(&map->others, key, value);
	*value = map->small.at[key] - 1;
	return true;
}

/* Adds the key, or replaces its value, which must be below UINT32_MAX. */
static inline void keymap_set(struct keymap *map, uint64_t key, uint32_t value)
{
	/* Then the array takes no more room than the table would. */
	if (key >= 8 * ++map->count) {
		map64_set(&map->others, key, value);
		return;
	}
	while (map->small.len <= key)
		ids_push(&map->small, 0);
	map->small.at[key] = value + 1;
}
