/* A growing list of indexes: frames, nodes or names. Zeroed, it is empty. */
#pragma once

#include "lib/base/mem.h"
#include "lib/base/span.h"

#include <stdint.h>

struct ids {
	uint32_t *at;
	size_t len, cap;
};

static inline void ids_push(struct ids *ids, uint32_t id)
{
	ids->at = mem_grow(ids->at, &ids->cap, ids->len + 1, sizeof *ids->at);
	ids->at[ids->len++] = id;
}

static inline void ids_deinit(struct ids *ids)
{
	free(ids->at);
	*ids = (struct ids){ 0 };
}

/* Negative when `a` comes first, positive when `b` does. */
typedef int ids_compare_fn(uint32_t a, uint32_t b, void *arg);

/* A stable sort, which unlike qsort hands `arg` to the comparison. */
void ids_sort(uint32_t *ids, size_t count, ids_compare_fn *compare, void *arg);
/* The numbers below `count`, sorted in the same way. The caller frees them. */
uint32_t *ids_order(size_t count, ids_compare_fn *compare, void *arg);

/*
 * One of the numbers that stand for an id. Of two ids, the first is the one
 * whose number is less at the lowest level where theirs differ.
 */
typedef uint64_t ids_key_fn(uint32_t id, unsigned level, void *arg);

/*
 * The same as ids_sort, with keys that agree with `compare`. Among millions of
 * ids each comparison would miss the cache, whereas a key is fetched once.
 */
void ids_sort_keyed(uint32_t *ids, size_t count, ids_key_fn *key,
		    ids_compare_fn *compare, void *arg);
/* The keys that agree with span_compare: 8 bytes of the text at each level. */
uint64_t ids_text_key(struct span text, unsigned level);
