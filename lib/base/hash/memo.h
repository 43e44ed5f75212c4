/*
 * Remembers a number for each distinct text, so that the text is parsed once.
 * Zeroed, a memo is empty.
 *
 * It holds a fingerprint of 96 bits in place of the text, so a lookup reads one
 * line of the CPU's cache, however long the text is. The fingerprint is NH, the
 * universal hash of UMAC, with keys that change from run to run. Two texts that
 * were made without knowing the keys agree with a chance of about 1 in 2^64 for
 * each 64 bytes of their length.
 */
#pragma once

#include "lib/base/hash/hash.h"

#define MEMO_BLOCK 64

struct memo_key {
	uint64_t high; /* never 0 */
	uint32_t low;
};

struct memo_slot {
	uint64_t high; /* 0: free */
	uint32_t low, value;
};

struct memo {
	size_t count;
	/* Private. */
	struct memo_slot *slots;
	size_t mask;
};

void memo_deinit(struct memo *memo);
/* The key must be new. */
void memo_add(struct memo *memo, struct memo_key key, uint32_t value);

/* Private: a random word for each of a block, and two for the sum before it. */
extern uint64_t memo_secret[MEMO_BLOCK / 8 + 2];
__extension__ typedef unsigned __int128 memo_sum;

static inline memo_sum memo_term(uint64_t a, uint64_t b, size_t pair)
{
	return (memo_sum)(a + memo_secret[2 * pair]) *
	       (b + memo_secret[2 * pair + 1]);
}

/* The term for 16 bytes of the block at `at`, or for those at `last`. */
static inline memo_sum memo_pair(const char *text, size_t at, size_t last,
				 size_t pair)
{
	/* Repeating the last 16 bytes is faster than a branch. */
	text += at + 16 * pair < last ? at + 16 * pair : last;
	return memo_term(hash_load(text), hash_load(text + 8), pair);
}

/* The sum of the block at `at`. The text must have 16 bytes or more. */
static inline memo_sum memo_block(struct span text, size_t at)
{
	return memo_pair(text.ptr, at, text.len - 16, 0) +
	       memo_pair(text.ptr, at, text.len - 16, 1) +
	       memo_pair(text.ptr, at, text.len - 16, 2) +
	       memo_pair(text.ptr, at, text.len - 16, 3);
}

/* Private: the sum of a text that is under 16 bytes, or over one block. */
memo_sum memo_other(struct span text);

static inline __attribute__((always_inline)) struct memo_key
memo_key(struct span text)
{
	memo_sum sum = text.len + (text.len >= 16 && text.len <= MEMO_BLOCK
					   ? memo_block(text, 0)
					   : memo_other(text));
	uint64_t mixed = hash_u64((uint64_t)sum);

	return (struct memo_key){ ((uint64_t)(sum >> 64) ^ mixed) | 1,
				  (uint32_t)(mixed >> 32) };
}

/* Private. */
static inline size_t memo_start(uint64_t high)
{
	return (size_t)(high >> 1);
}

/* Has the CPU fetch what memo_find will read, so that several waits overlap. */
static inline void memo_prefetch(const struct memo *memo, struct memo_key key)
{
	if (memo->slots)
		__builtin_prefetch(
			&memo->slots[memo_start(key.high) & memo->mask]);
}

static inline bool memo_find(const struct memo *memo, struct memo_key key,
			     uint32_t *value)
{
	for (size_t at = memo_start(key.high); memo->slots; at++) {
		const struct memo_slot *slot = &memo->slots[at & memo->mask];

		if (slot->high == key.high && slot->low == key.low) {
			*value = slot->value;
			return true;
		}
		if (!slot->high)
			break;
	}
	return false;
}
