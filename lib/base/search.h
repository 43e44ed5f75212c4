/* Binary search in an array of structs that is sorted by a 64-bit member. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/*
 * How many of the `count` items have a key that is at most `key`; so the one
 * before that index, if any, is the last to start at or below an address. The
 * items are `size` bytes apart, and each has its uint64_t key at `offset`.
 */
static inline size_t search_upper_bound(const void *items, size_t count,
					size_t size, size_t offset,
					uint64_t key)
{
	size_t low = 0;

	/* No branch depends on a key, as the CPU could not predict it. */
	while (count) {
		size_t half = count / 2;
		uint64_t found;

		memcpy(&found,
		       (const char *)items + (low + half) * size + offset,
		       sizeof found);
		low += (count - half) & -(size_t)(found <= key);
		count = half;
	}
	return low;
}

/* The same for an array of `type` that is sorted by `member`. */
#define SEARCH_UPPER_BOUND(items, count, type, member, key)                    \
	search_upper_bound(items, count, sizeof(type), offsetof(type, member), \
			   key)
