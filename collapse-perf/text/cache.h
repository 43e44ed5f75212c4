/*
 * What each distinct frame line means, so that it is parsed once. The cache is
 * larger than the CPU's, so lines are looked up in batches: the waits for
 * memory then overlap. A zeroed struct text_cache is empty.
 */
#pragma once

#include "lib/base/buf.h"

#define TEXT_BATCH 256

/* A line, with its line end, and a hash of some of its bytes. */
struct text_key {
	struct span line;
	uint32_t hash;
	uint32_t entry; /* private: the one with that hash, if it is known */
};

struct text_slot;

struct text_cache {
	struct buf entries;
	struct text_slot *slots;
	size_t count, mask;
};

void text_cache_deinit(struct text_cache *cache);
struct text_key text_cache_key(struct span line);
/*
 * Takes up to TEXT_BATCH lines from the start of `text`, and has the CPU fetch
 * what the cache holds for them. Returns how many.
 */
size_t text_cache_batch(const struct text_cache *cache, struct span *text,
			struct text_key *keys);
bool text_cache_find(const struct text_cache *cache, const struct text_key *key,
		     uint32_t *value);
/* Appends the values of the first keys, up to one it lacks. Returns how many.
 */
size_t text_cache_find_run(const struct text_cache *cache,
			   const struct text_key *keys, size_t count,
			   uint32_t *values);
/* The line must be new. It is left out if there is no room. */
void text_cache_add(struct text_cache *cache, const struct text_key *key,
		    uint32_t value);
/* Then the owner should start again, to keep its memory bounded. */
bool text_cache_is_full(const struct text_cache *cache);
