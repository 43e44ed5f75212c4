/* A hash map from any 64-bit key to an index. Zeroed, it is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map64_slot;

struct map64 {
	struct map64_slot *slots;
	size_t count, mask;
};

void map64_deinit(struct map64 *map);
bool map64_get(const struct map64 *map, uint64_t key, uint32_t *value);
/* Adds the key, or replaces its value. */
void map64_set(struct map64 *map, uint64_t key, uint32_t value);
