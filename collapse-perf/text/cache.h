/*
 * What each distinct frame line means, so that it is parsed once. An entry also
 * remembers the line that last came after it: a function's caller seldom
 * changes, so most lines are recognised by one comparison, with no search for
 * their end and no hash. A zeroed struct text_cache is empty.
 */
#pragma once

#include "lib/base/buf.h"

/* An entry is known by its offset, which is never this. */
#define TEXT_CACHE_NONE 0u

struct text_entry {
	uint32_t len, next;
	uint32_t value;
	char line[]; /* with its line end */
};

struct text_slot {
	uint32_t hash, entry;
};

struct text_cache {
	struct buf entries;
	struct text_slot *slots;
	size_t count, mask;
};

void text_cache_deinit(struct text_cache *cache);
uint32_t text_cache_find(const struct text_cache *cache, struct span line);
/* `line` must be new. Returns TEXT_CACHE_NONE if there is no room for it. */
uint32_t text_cache_add(struct text_cache *cache, struct span line,
			uint32_t value);
/* Then the owner should start again, to keep its memory bounded. */
bool text_cache_is_full(const struct text_cache *cache);

/* Lasts until the next text_cache_add. */
static inline struct text_entry *text_cache_at(const struct text_cache *cache,
					       uint32_t entry)
{
	return (void *)(cache->entries.ptr + entry);
}
